package io.turnout.benchmarks.load;

import java.io.IOException;
import java.time.Duration;
import org.HdrHistogram.Histogram;

/**
 * Sends on a timetable, whether or not the broker keeps up, and times each message from when it was due. So a stall
 * counts against every message that it delays, and not only against the first: there is no coordinated omission.
 */
record FixedRate(Pump pump, Publishers publishers, int perSecond) {
    @SuppressWarnings("ThreadPriorityCheck") // a broker's thread that is woken on this core must not wait for the spin
    void offer(Duration time, Histogram latencies) throws IOException {
        long interval = 1_000_000_000L / perSecond;
        long first = pump.published;
        long last = first + Math.max(1, time.toNanos() / interval);
        long start = System.nanoTime();
        for (long timed = first; timed < last; ) {
            if (pump.published == last) {
                long seen = timed;
                pump.await(() -> publishers.settled() > seen);
            } else {
                while (pump.published < last && (pump.published - first) * interval <= System.nanoTime() - start) {
                    publishers.publish();
                }
                pump.turn(false); // sleeping is too coarse for the timetable
            }
            long elapsed = System.nanoTime() - start;
            for (long settled = publishers.settled(); timed < settled; timed++) {
                latencies.recordValue(elapsed - (timed - first) * interval);
            }
            Thread.yield();
        }
    }
}
