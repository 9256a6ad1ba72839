package io.turnout.benchmarks.load;

import java.io.IOException;
import java.util.Arrays;

/** What one connection's subscriptions have received. Fails on a message that is lost, repeated or reordered. */
final class Inbox {
    private final Pump pump;
    private final int size;
    private final int lanes;
    private final int subscriptions;

    /** The number that each subscription expects next in each lane. */
    private final long[] expected;

    private long deliveries;

    Inbox(Pump pump, Load load, int subscriptions) {
        this.pump = pump;
        this.subscriptions = subscriptions;
        size = load.size();
        lanes = load.lanes();
        expected = new long[subscriptions * lanes];
        Arrays.setAll(expected, i -> i % lanes);
    }

    /** Returns the messages received by each subscription, on average. */
    long received() {
        return deliveries / subscriptions;
    }

    /** A body too short to hold a stamp is only counted. */
    void deliver(int subscription, long stamp, long bodySize) throws IOException {
        if (subscription >= subscriptions) {
            throw new IOException("a message reached a binding that matches none");
        }
        boolean stamped = size >= Stamp.BYTES;
        long number = stamped ? Stamp.numberOf(stamp) : deliveries / subscriptions;
        int slot = lanes == 1 ? subscription : subscription * lanes + (int) (number % lanes);
        if (bodySize != size || (stamped && stamp != Stamp.of(expected[slot]))) {
            throw new IOException(
                    "expected message " + expected[slot] + " but got " + number + " (" + bodySize + " bytes)");
        }
        if (expected[slot] >= pump.published) {
            throw new IOException("unexpected message " + number);
        }
        expected[slot] += lanes;
        deliveries++;
    }
}
