package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Generator.Outcome;
import io.turnout.benchmarks.table.Figure.Score;

/** What a row compares. */
enum Metric {
    RATE,
    P50,
    P99,
    CPU,
    /** From starting the process to a client's first subscription. */
    START;

    /** What driving a broker with one load showed. */
    record Observation(Outcome outcome, double cpuNanos, double allocatedBytes) {}

    Score of(Observation seen) {
        Outcome outcome = seen.outcome();
        double bytes = seen.allocatedBytes() / outcome.delivered();
        return switch (this) {
            case RATE -> new Score(outcome.rate(), "/s", bytes);
            case P50 -> new Score(outcome.latencyNanos().getValueAtPercentile(50) / 1e3, "us", bytes);
            case P99 -> new Score(outcome.latencyNanos().getValueAtPercentile(99) / 1e3, "us", bytes);
            case CPU -> new Score(seen.cpuNanos() / outcome.delivered(), "ns", bytes);
            case START -> throw new IllegalStateException("a start is timed without a load");
        };
    }
}
