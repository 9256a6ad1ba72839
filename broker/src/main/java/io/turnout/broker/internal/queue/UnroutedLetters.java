package io.turnout.broker.internal.queue;

import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.agrona.collections.LongArrayQueue;

/** The dead letters of one queue that have found no queue to go to, oldest first. They are tried again when routing changes. */
final class UnroutedLetters {
    /** Trying a letter takes about a microsecond, so frequent changes to routing cost a twentieth of the loop's time. */
    private static final int LETTERS_PER_PAUSE_MILLI = 50;

    private LongArrayQueue tried = new LongArrayQueue();
    private LongArrayQueue untried = new LongArrayQueue();
    /** The version of routing under which the oldest of the tried found no queue. */
    private long triedUnder;
    /** Whether those that were tried before are having their next try. It goes on, however routing changes meanwhile. */
    private boolean retrying;
    /** Whether routing has changed since their last try, though not for the oldest. */
    private boolean owedRetry;

    private long lastRetryMillis;

    boolean isEmpty() {
        return tried.isEmpty() && untried.isEmpty();
    }

    void add(long place) {
        untried.addLong(place);
    }

    /** Tells whether a newer letter that went straight to a queue could overtake one of these. */
    boolean mayHaveRoute(long routingVersion) {
        return !untried.isEmpty() || isStale(routingVersion);
    }

    /** Tells whether there is a letter to try, and no older one that is due another try first. */
    boolean hasNext(long routingVersion) {
        return !untried.isEmpty() && (retrying || !isStale(routingVersion));
    }

    long next() {
        return untried.peekLong();
    }

    void removeNext() {
        untried.pollLong();
        retrying &= !untried.isEmpty();
    }

    void onNoRoute(long routingVersion) {
        triedUnder = tried.isEmpty() ? routingVersion : triedUnder;
        tried.addLong(untried.pollLong());
        retrying &= !untried.isEmpty();
    }

    /**
     * Puts all in line for another try if routing has changed since their last. Most changes concern other exchanges, so unless
     * the oldest letter has gained a route, many letters wait longer between tries.
     */
    void retryIfStale(long routingVersion, long nowMillis, LongPredicate hasRoute) {
        if (retrying || tried.isEmpty()) {
            return;
        }
        boolean stale = isStale(routingVersion);
        owedRetry |= stale;
        triedUnder = routingVersion;
        boolean rested = nowMillis - lastRetryMillis >= tried.size() / LETTERS_PER_PAUSE_MILLI;
        if ((owedRetry && rested) || (stale && hasRoute.test(tried.peekLong()))) {
            LongArrayQueue all = tried;
            while (!untried.isEmpty()) {
                all.addLong(untried.pollLong());
            }
            tried = untried;
            untried = all;
            retrying = true;
            owedRetry = false;
            lastRetryMillis = nowMillis;
        }
    }

    void removeAll(LongConsumer removed) {
        tried.forEachLong(removed);
        untried.forEachLong(removed);
        tried.clear();
        untried.clear();
        retrying = false;
    }

    private boolean isStale(long routingVersion) {
        return !tried.isEmpty() && triedUnder != routingVersion;
    }
}
