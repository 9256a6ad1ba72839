package io.turnout.benchmarks.load;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Moves the bytes of all of a run's connections on one thread, so that the generator takes one core at most. */
final class Pump implements Closeable {
    private static final Duration STALL = Duration.ofSeconds(15);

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
            unblocked |= links.get(i).socket.flush();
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

    /** Has each connection remove what it created, and say goodbye. */
    void leave() throws IOException {
        while (!links.isEmpty()) {
            links.get(0).leave();
            links.remove(0).socket.close();
        }
    }

    @Override
    public void close() throws IOException {
        for (Link link : links) {
            link.socket.close();
        }
        selector.close();
    }
}
