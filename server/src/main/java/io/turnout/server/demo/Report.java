package io.turnout.server.demo;

import io.turnout.server.Endpoint;
import io.turnout.server.TurnoutServer;
import io.turnout.server.demo.Traffic.Cost;
import io.turnout.server.notation.Addresses;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** The demo's words. */
final class Report {
    private final PrintWriter out;

    Report(PrintWriter out) {
        this.out = out;
    }

    void introduce(int flights, TurnoutServer server) {
        out.printf(
                Locale.ROOT,
                """
                Sending %,d US flights of 2001 (U.S. Bureau of Transportation Statistics) over AMQP,
                keyed flight.<origin>.<destination>.<early|ontime|late|verylate>.
                The server is at %s (AMQP) and %s (STOMP), with its journal on.
                """,
                flights,
                Addresses.format(server.address(Endpoint.AMQP)),
                Addresses.format(server.address(Endpoint.STOMP)));
    }

    void counts(List<Checker> subscribers) {
        out.printf("%nDelivered, each checked for order and content%n");
        for (Checker subscriber : subscribers) {
            out.printf(Locale.ROOT, "%s %,9d flights%n", label(subscriber), subscriber.received());
        }
    }

    void throughput(Cost cold, Cost warm) {
        out.printf("%nThroughput, from RabbitMQ's Java client to every subscriber (bytes: all the server's threads)%n");
        cost("first pass, cold JVM", cold);
        cost(String.format(Locale.ROOT, "%,d more, once warm", warm.events()), warm);
    }

    void latencies(Map<Checker, Histogram> latencies) {
        out.printf("%n%-34s %9s %9s %9s %9s%n", "Latency, one at a time, in us", "p50", "p90", "p99", "max");
        latencies.forEach((subscriber, nanos) -> out.printf(
                Locale.ROOT,
                "%s %,9.1f %,9.1f %,9.1f %,9.1f%n",
                label(subscriber),
                nanos.getValueAtPercentile(50) / 1e3,
                nanos.getValueAtPercentile(90) / 1e3,
                nanos.getValueAtPercentile(99) / 1e3,
                nanos.getMaxValue() / 1e3));
    }

    void startReplay(long events) {
        out.printf(Locale.ROOT, "%nReplay of the journal's %,d events, by each subscriber's pattern%n", events);
    }

    void replayed(Checker subscriber, long events, double seconds) {
        out.printf(Locale.ROOT, "%s %,9d events in %,5.0f ms%n", label(subscriber), events, seconds * 1e3);
    }

    void conclude() {
        out.println("The replay equals what was delivered, byte for byte and in order.");
    }

    private void cost(String label, Cost cost) {
        out.printf(
                Locale.ROOT,
                "  %-32s %,9.0f events a second, %.3f bytes allocated per event%n",
                label,
                cost.eventsPerSecond(),
                cost.bytesPerEvent());
    }

    private static String label(Checker subscriber) {
        return String.format("  %-11s %-20s", subscriber.name, subscriber.pattern);
    }
}
