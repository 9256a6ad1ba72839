package io.turnout.broker.internal.store;

import java.util.List;

/** What checkpoints and retention need to know of the broker's queues. */
public interface QueueSource {
    /** Returns the sequence up to which every event is in its queues. */
    long position();

    List<Contents> contents();
}
