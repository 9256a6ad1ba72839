package io.turnout.broker.internal.session;

import io.turnout.broker.internal.queue.Tally;

/** What all sessions' deliveries add up to: their counts, their latency, and the memory that unsettled ones take. */
public final class DeliveryMeter {
    public final LatencySampler latencies;
    final Tally tally;

    private final long mostUnsettled;
    private long unsettled;

    public DeliveryMeter(Tally tally, LatencySampler latencies, long memoryLimitBytes) {
        this.tally = tally;
        this.latencies = latencies;
        mostUnsettled = memoryLimitBytes / 4 / Unsettled.MOST_BYTES_EACH;
    }

    boolean hasRoomForUnsettled() {
        return unsettled < mostUnsettled;
    }

    void addUnsettled(int count) {
        unsettled += count;
    }
}
