package io.turnout.engine;

/** Receives events, one at a time and in order. */
@FunctionalInterface
public interface EventHandler {
    /** Handles an event, which is valid only during this call. */
    void onEvent(Event event) throws Exception;
}
