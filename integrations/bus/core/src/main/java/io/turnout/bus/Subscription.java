package io.turnout.bus;

/** A flow of messages to one handler. */
@FunctionalInterface
public interface Subscription extends AutoCloseable {
    /** Ends the flow. On return the handler is not running, unless it is the caller, and will not run again. */
    @Override
    void close();
}
