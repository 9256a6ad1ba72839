package io.turnout.broker.internal.session;

import io.turnout.broker.spi.LatencySink;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Times some of the deliveries, so that the others cost one decrement. Each second begins by timing all, and thins out
 * as they mount up. The gaps are random, since even ones could fall in step with the traffic.
 */
public final class LatencySampler {
    private static final int SAMPLES_PER_DOUBLING = 64;
    private static final int MOST_DOUBLINGS = 11;

    private final LongSupplier clock;
    private final SplittableRandom random = new SplittableRandom(0);
    private @Nullable LatencySink sink;
    private long second;
    private int samples;
    private int gap = 1;
    private int countdown = 1;

    public LatencySampler(LongSupplier clock) {
        this.clock = clock;
    }

    public void reportTo(LatencySink next) {
        sink = next;
        restart();
    }

    public void onTurn(long nowMillis) {
        if (nowMillis / 1000 != second) {
            second = nowMillis / 1000;
            restart();
        }
    }

    void onDelivery(long publishedNanos) {
        if (--countdown == 0) {
            sample(publishedNanos);
        }
    }

    private void restart() {
        samples = 0;
        gap = 1;
        countdown = 1;
    }

    private void sample(long publishedNanos) {
        if (sink == null) {
            countdown = Integer.MAX_VALUE;
            return;
        }
        sink.record(Math.max(0, clock.getAsLong() - publishedNanos), gap);
        gap = 1 + random.nextInt(1 << Math.min(MOST_DOUBLINGS, ++samples / SAMPLES_PER_DOUBLING));
        countdown = gap;
    }
}
