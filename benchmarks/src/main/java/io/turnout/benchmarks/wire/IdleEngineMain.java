package io.turnout.benchmarks.wire;

import io.turnout.engine.Engine;

/** Runs an embedded engine that delivers one event, and then has nothing to do. */
public final class IdleEngineMain {
    static final String DELIVERED = "delivered";

    private IdleEngineMain() {}

    /** Takes no arguments. */
    public static void main(String[] arguments) {
        Engine engine = Engine.start();
        engine.subscribe("#", event -> System.out.println(DELIVERED));
        engine.publisher().publish("first", new byte[0]);
    }
}
