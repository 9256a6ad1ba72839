package io.turnout.benchmarks.wire;

/** What a row compares, among all that its {@link Scenario} measures. */
enum Metric {
    RATE,
    CPU,
    P50,
    P90,
    P99,
    P99_9,
    /** From starting the process until a client is served. */
    START,
    DRAIN_RATE,
    LONGEST_WAIT,
    HEAP
}
