package io.turnout.broker.internal.loop;

import java.time.InstantSource;

/**
 * The time by which messages and queues expire and upkeep is paced, in milliseconds since 1970. It never goes back:
 * when the system's clock is set back, this one runs ahead of it, until that is set forward again.
 */
public final class SteadyClock {
    /** Far longer than the loop ever sleeps, so a step of this size is taken for a change of the clock. */
    private static final long LEAP_MILLIS = 10_000;

    private final InstantSource wall;
    private long wallMillis;
    private long leadMillis;

    public SteadyClock(InstantSource wall) {
        this.wall = wall;
        wallMillis = wall.millis();
    }

    /** Reads the system's clock. */
    public void tick() {
        long step = wall.millis() - wallMillis;
        wallMillis += step;
        if (step < 0 || step >= LEAP_MILLIS) {
            leadMillis = Math.max(0, leadMillis - step);
        }
    }

    public long millis() {
        return wallMillis + leadMillis;
    }

    /** Returns what the system's clock showed at the last tick. */
    public long wallMillis() {
        return wallMillis;
    }

    /** Returns what the system's clock will show at this time, which is what a restart goes by. */
    public long toWall(long millis) {
        return millis - leadMillis;
    }
}
