package io.turnout.broker.spi;

/** Hears how long sampled messages took from their publish to their delivery. It must not allocate or wait. */
@FunctionalInterface
public interface LatencySink {
    /** Takes one sample, which stands for this many deliveries. */
    void record(long nanos, int deliveries);
}
