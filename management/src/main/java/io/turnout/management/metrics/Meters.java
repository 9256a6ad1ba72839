package io.turnout.management.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;

/** Puts numbers that have just been read into the registry of one scrape. */
record Meters(MeterRegistry registry, Tags tags) {
    private static final String PREFIX = "turnout.";

    Meters with(String... keysAndValues) {
        return new Meters(registry, tags.and(keysAndValues));
    }

    void gauge(String name, String help, long value) {
        Gauge.builder(PREFIX + name, () -> value).description(help).tags(tags).register(registry);
    }

    void flag(String name, String help, boolean value) {
        gauge(name, help, value ? 1 : 0);
    }

    void counter(String name, String help, long value) {
        // Micrometer holds what it measures weakly, so that is the registry, which outlives its meters.
        FunctionCounter.builder(PREFIX + name, registry, unused -> value)
                .description(help)
                .tags(tags)
                .register(registry);
    }
}
