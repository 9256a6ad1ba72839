package io.turnout.server.config;

import io.turnout.broker.Limit;
import io.turnout.bus.config.ConfigTable;
import io.turnout.server.ServerSettings;
import io.turnout.server.notation.Quantities;

/** Reads the {@code [limits]} table. */
final class LimitsSection {
    private LimitsSection() {}

    static void apply(ConfigTable root, ServerSettings settings) {
        root.section(
                        "limits",
                        "connections",
                        "pending-logins",
                        "handshake-time",
                        "channels",
                        "queues",
                        "exchanges",
                        "bindings",
                        "consumers",
                        "consumer-timeout",
                        "frame-size",
                        "body-size",
                        "queue-memory")
                .ifPresent(limits -> read(limits, settings));
    }

    private static void read(ConfigTable limits, ServerSettings settings) {
        limits.number("connections", settings::maxConnections);
        limits.number("pending-logins", settings::maxPendingLogins);
        limits.value("handshake-time", time -> settings.handshakeTimeout(Quantities.duration(time)));
        limits.number("channels", count -> settings.limit(Limit.CHANNELS, count));
        limits.number("queues", count -> settings.limit(Limit.QUEUES, count));
        limits.number("exchanges", count -> settings.limit(Limit.EXCHANGES, count));
        limits.number("bindings", count -> settings.limit(Limit.BINDINGS, count));
        limits.number("consumers", count -> settings.limit(Limit.CONSUMERS, count));
        limits.value(
                "consumer-timeout",
                time -> settings.limit(
                        Limit.CONSUMER_TIMEOUT_MILLIS, Quantities.duration(time).toMillis()));
        limits.value("frame-size", size -> settings.limit(Limit.FRAME_BYTES, Quantities.bytes(size)));
        limits.value("body-size", size -> settings.maxBodyBytes(Quantities.bytes(size)));
        limits.value("queue-memory", size -> settings.queueMemoryBytes(Quantities.bytes(size)));
    }
}
