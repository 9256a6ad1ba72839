package io.turnout.benchmarks.embedded;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.dsl.Disruptor;
import com.lmax.disruptor.dsl.ProducerType;
import com.lmax.disruptor.util.DaemonThreadFactory;

/** A bare Disruptor that spins, with each body in its slot. It has no keys and no routing. */
final class DisruptorRoute extends Route {
    private final Disruptor<byte[]> disruptor;
    private final RingBuffer<byte[]> ring;

    DisruptorRoute(ProducerType producers, Arrivals arrivals) {
        disruptor = new Disruptor<>(
                () -> new byte[BODY_BYTES],
                1 << 16,
                DaemonThreadFactory.INSTANCE,
                producers,
                new BusySpinWaitStrategy());
        disruptor.handleEventsWith((slot, sequence, endOfBatch) -> arrivals.arrive(slot[0]));
        ring = disruptor.start();
    }

    @Override
    void publish(int keyNumber) {
        long sequence = ring.next();
        System.arraycopy(body, 0, ring.get(sequence), 0, BODY_BYTES);
        ring.publish(sequence);
    }

    @Override
    public void close() {
        disruptor.halt();
    }
}
