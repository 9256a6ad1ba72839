package io.turnout.benchmarks.table;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** What measuring one contestant gave. */
public sealed interface Figure {
    /**
     * A measurement.
     *
     * @param unit a rate if it ends in {@code /s}, and otherwise a cost, of which less is better
     * @param bytesPerEvent the heap allocated, or NaN where that was not measured
     */
    record Score(double value, String unit, double bytesPerEvent) implements Figure {
        /** Returns how many times better this score is than another in the same unit. */
        double ratioTo(Score other) {
            if (!unit.equals(other.unit)) {
                throw new IllegalArgumentException("cannot compare " + unit + " with " + other.unit);
            }
            return unit.endsWith("/s") ? value / other.value : other.value / value;
        }

        @Override
        public String toString() {
            if (unit.equals("ns") && value >= 1e6) {
                return new Score(value / 1e6, "ms", bytesPerEvent).toString();
            }
            if (unit.equals("ns") && value >= 10_000) {
                return new Score(value / 1e3, "us", bytesPerEvent).toString();
            }
            BigDecimal rounded = new BigDecimal(value, new MathContext(3));
            return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f %s", rounded, unit);
        }
    }

    /** Why there is no measurement. */
    enum Missing implements Figure {
        NOT_INSTALLED,
        NOT_RUN,
        FAILED,
        TIMED_OUT;

        boolean isFailure() {
            return this == FAILED || this == TIMED_OUT;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }
}
