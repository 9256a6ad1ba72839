package io.turnout.benchmarks.embedded;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.MultiProducerSequencer;

/** The least that giving an event a time and a place in one order can cost: no key, no body, and no other thread. */
final class FloorRoute extends Route {
    private static final int SLOTS = 1 << 14;

    private final MultiProducerSequencer sequencer = new MultiProducerSequencer(SLOTS, new BusySpinWaitStrategy());
    private final long[] times = new long[SLOTS];
    private final Arrivals arrivals;

    FloorRoute(Arrivals arrivals) {
        this.arrivals = arrivals;
    }

    @Override
    void publish(int keyNumber) throws Exception {
        long now = System.nanoTime();
        long sequence = sequencer.tryNext();
        times[(int) sequence & (SLOTS - 1)] = now;
        sequencer.publish(sequence);
        arrivals.arrive(MARK);
    }

    @Override
    public void close() {}
}
