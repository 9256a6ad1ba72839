package io.turnout.benchmarks;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.DoubleFunction;

/** The charts that a report holds. */
public enum Chart {
    THROUGHPUT_BY_BODY_SIZE("AMQP throughput by body size", "body", "messages a second", Chart::bytes),
    MATCH_REPEATING("Match time by bindings, 1,000 repeating keys", "bindings", "nanoseconds", Chart::number),
    MATCH_DISTINCT("Match time by bindings, a million distinct keys", "bindings", "nanoseconds", Chart::number),
    LATENCY_BY_PERCENTILE("Latency at 10,000 messages a second", "percentile", "microseconds", x -> "p" + number(x));

    public final String title;
    public final String xTitle;
    public final String yTitle;

    @SuppressWarnings("ImmutableEnumChecker") // they hold no state
    private final DoubleFunction<String> xLabel;

    Chart(String title, String xTitle, String yTitle, DoubleFunction<String> xLabel) {
        this.title = title;
        this.xTitle = xTitle;
        this.yTitle = yTitle;
        this.xLabel = xLabel;
    }

    /** Returns how a value is written on the horizontal axis. */
    public String label(double x) {
        return xLabel.apply(x);
    }

    public String fileName() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-') + ".svg";
    }

    static String number(double value) {
        int decimals =
                Math.max(0, BigDecimal.valueOf(value).stripTrailingZeros().scale());
        return String.format(Locale.ROOT, "%,." + Math.min(decimals, 3) + "f", value);
    }

    private static String bytes(double size) {
        return size >= 1 << 20
                ? number(size / (1 << 20)) + " MiB"
                : size >= 1 << 10 ? number(size / (1 << 10)) + " KiB" : number(size) + " B";
    }
}
