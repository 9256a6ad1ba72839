package io.turnout.broker.internal.queue;

/** Hears what has become of one session's publishes, in the order in which it made them. */
public interface PublishOutcomes {
    /** Says that the next outcome must wait for a sync. */
    void onRoutedNeedingSync();

    /** A part of a transaction is not numbered: its outcome goes with the commit's. */
    void onRouted(boolean numbered, boolean accepted);
}
