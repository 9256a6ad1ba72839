package io.turnout.broker.internal.store;

import java.util.List;

/** What checkpoints and retention need to know of the broker's queues. */
public interface QueueSource {
    /** Returns the sequence up to which every event is in its queues. */
    long position();

    List<Contents> contents();

    /** Hears that a checkpoint is about to begin, and which is the first event that retention has kept. */
    void beforeCheckpoint(long firstSequence);
}
