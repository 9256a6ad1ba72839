package io.turnout.engine;

/** Told when a handler throws, on that handler's thread. The subscription goes on with the next event. */
@FunctionalInterface
public interface ErrorHandler {
    /** Takes a failure. The event is valid only during this call. */
    void onError(Subscription subscription, Event event, Throwable error);
}
