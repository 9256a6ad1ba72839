package io.turnout.broker;

/**
 * Sees each message that a network client publishes, before any subscriber or the journal does. It runs on the event
 * loop, so it must not wait.
 */
@FunctionalInterface
public interface MessageHook {
    /** Returns true to let the message go on, or false to end it here. Either way its publisher gets a confirm. */
    boolean onPublish(Publication message);
}
