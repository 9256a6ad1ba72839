package io.turnout.broker.internal.queue;

import org.agrona.collections.LongArrayQueue;
import org.jspecify.annotations.Nullable;

/** Dead entries of one queue that go in order, each by its place there. */
final class LetterLine {
    final WaitingLetters owner;
    /** The full queue that they wait for, or null if they have yet to be routed. */
    final @Nullable Queue target;

    LongArrayQueue places = new LongArrayQueue();
    /** Whether {@link DeadLetters} has this line on one of its lists. */
    boolean isListed;

    LetterLine(WaitingLetters owner, @Nullable Queue target) {
        this.owner = owner;
        this.target = target;
    }
}
