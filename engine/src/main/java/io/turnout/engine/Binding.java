package io.turnout.engine;

import java.util.Map;

/** One rule of an exchange: events that fit it go to its destination. */
public interface Binding extends AutoCloseable {
    Exchange source();

    String pattern();

    /** Returns what a headers exchange matches on. */
    Map<String, ?> arguments();

    /** Returns the name of the subscription, queue or exchange that this binding leads to. */
    String destination();

    DestinationKind destinationKind();

    /** Removes this binding. Closing it again does nothing. */
    @Override
    void close();
}
