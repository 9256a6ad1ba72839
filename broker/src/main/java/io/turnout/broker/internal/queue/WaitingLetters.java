package io.turnout.broker.internal.queue;

import java.util.LinkedHashMap;
import java.util.Map;
import org.agrona.collections.LongArrayQueue;

/** The dead entries that one queue still holds. Only {@code at-least-once} letters wait anywhere but in {@link #dying}. */
final class WaitingLetters {
    /** Trying a letter takes about a microsecond, so that frequent changes to routing cost a twentieth of the loop's time. */
    private static final int LETTERS_PER_PAUSE_MILLI = 50;

    private static final long LONGEST_PAUSE_MILLIS = 500;

    final Queue source;
    final LetterLine dying = new LetterLine(this, null);
    /** The lines for full queues. */
    final Map<Queue, LetterLine> owed = new LinkedHashMap<>();
    /** Those that had no queue to go to, oldest first. */
    LongArrayQueue unrouted = new LongArrayQueue();

    boolean isReviewed;
    long reviewedUnder;

    /** The version of routing that all the unrouted have been tried under, at least. */
    private long triedUnder = -1;
    /** How many at the front of {@link #dying} belong to a retry, which goes on however routing changes meanwhile. */
    private int retrying;

    private long nextRetryMillis;

    WaitingLetters(Queue source) {
        this.source = source;
    }

    LetterLine lineFor(Queue target) {
        LetterLine line = owed.get(target);
        if (line == null) {
            line = new LetterLine(this, target);
            owed.put(target, line);
        }
        return line;
    }

    boolean isStale(long routingVersion) {
        return !unrouted.isEmpty() && triedUnder != routingVersion;
    }

    /** Tells whether the first of the dying may go. After a change to routing the unrouted go first, since they are older. */
    boolean mayGoOn(long routingVersion, long nowMillis) {
        if (retrying == 0 && unrouted.isEmpty()) {
            triedUnder = routingVersion;
        } else if (retrying == 0 && isStale(routingVersion)) {
            if (nowMillis < nextRetryMillis) {
                return false;
            }
            LongArrayQueue newer = dying.places;
            while (!newer.isEmpty()) {
                unrouted.addLong(newer.pollLong());
            }
            dying.places = unrouted;
            unrouted = newer;
            retrying = dying.places.size();
            triedUnder = routingVersion;
        }
        return !dying.places.isEmpty();
    }

    void onTried(long nowMillis) {
        if (retrying > 0 && --retrying == 0) {
            nextRetryMillis = nowMillis + Math.min(LONGEST_PAUSE_MILLIS, unrouted.size() / LETTERS_PER_PAUSE_MILLI);
        }
    }

    void onPurged() {
        retrying = 0;
    }
}
