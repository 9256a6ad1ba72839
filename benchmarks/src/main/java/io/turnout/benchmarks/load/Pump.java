package io.turnout.benchmarks.load;

import java.io.IOException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Moves the bytes of all of a run's connections on one thread, so that the generator takes one core at most. */
final class Pump {
    private static final Duration STALL = Duration.ofSeconds(10);

    final Selector selector;
    final List<Link> links = new ArrayList<>();
    long published;

    Pump() throws IOException {
        selector = Selector.open();
    }

    void await(BooleanSupplier done) throws IOException {
        long deadline = System.nanoTime() + STALL.toNanos();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IOException("stalled for " + STALL.toSeconds() + " s after " + published + " messages");
            }
            turn(true);
        }
    }

    /** Writes what is pending and handles what has arrived. */
    void turn(boolean mayWait) throws IOException {
        boolean unblocked = false;
        for (int i = 0; i < links.size(); i++) {
            unblocked |= links.get(i).flush();
        }
        if (mayWait && !unblocked) {
            selector.select(100);
        } else {
            selector.selectNow();
        }
        for (var keys = selector.selectedKeys().iterator(); keys.hasNext(); ) {
            var key = keys.next();
            keys.remove();
            if (key.isReadable()) {
                ((Link) key.attachment()).read();
            }
        }
    }
}
