package io.turnout.bus;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Holds senders to a rate. Safe for any thread. */
final class Pacer {
    /** A sleep always overruns, so a sender that is this far behind may catch up. */
    private static final long CATCH_UP_NS = TimeUnit.MILLISECONDS.toNanos(10);

    private final double intervalNanos;
    private final long origin = System.nanoTime();
    private double nextTurn;

    Pacer(double perSecond) {
        intervalNanos = 1e9 / perSecond;
    }

    void awaitTurn() {
        if (intervalNanos == 0) {
            return;
        }
        long turn = takeTurn();
        for (long wait = turn - elapsed(); wait > 0; wait = turn - elapsed()) {
            LockSupport.parkNanos(wait);
            if (Thread.currentThread().isInterrupted()) {
                throw new BusException("interrupted while keeping to the rate");
            }
        }
    }

    private synchronized long takeTurn() {
        double turn = Math.max(nextTurn, (double) (elapsed() - CATCH_UP_NS));
        nextTurn = turn + intervalNanos;
        return (long) turn;
    }

    private long elapsed() {
        return System.nanoTime() - origin;
    }
}
