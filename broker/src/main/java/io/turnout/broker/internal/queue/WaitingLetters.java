package io.turnout.broker.internal.queue;

import org.agrona.collections.LongArrayQueue;

/** The {@code at-least-once} dead letters that wait because of one queue, each by its place in the queue that it died in. */
final class WaitingLetters {
    final Queue queue;
    /** Those that died in this queue, and have nowhere to go. */
    final UnroutedLetters unrouted = new UnroutedLetters();
    /** Those that this queue had no room for. */
    final LongArrayQueue owed = new LongArrayQueue();
    /** How many of the owed have been sent again, and have yet to come round the ring. */
    int resent;

    boolean isDue;

    WaitingLetters(Queue queue) {
        this.queue = queue;
    }

    boolean isOwedAny() {
        return resent > 0 || !owed.isEmpty();
    }

    boolean isEmpty() {
        return !isOwedAny() && unrouted.isEmpty() && !isDue;
    }
}
