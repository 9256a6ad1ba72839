package io.turnout.management.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.turnout.management.http.Response;
import java.util.List;

/**
 * Writes the metrics in Prometheus's text format. Each scrape has a registry of its own, so its numbers are of one
 * moment, a deleted queue leaves nothing behind, and Micrometer is not loaded until the first.
 */
public final class Scrape {
    private static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private Scrape() {}

    public static Response of(ServerState server) {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try {
            ServerMeters.read(server, new Meters(registry, Tags.empty()));
            registry.getPrometheusRegistry().register(new LatencyCollector(server.latencies()));
            List<MeterBinder> jvm = List.of(
                    new JvmMemoryMetrics(),
                    new JvmThreadMetrics(),
                    new FileDescriptorMetrics(),
                    new UptimeMetrics(),
                    new ProcessTimes());
            jvm.forEach(binder -> binder.bindTo(registry));
            return Response.of(200, CONTENT_TYPE, registry.scrape(CONTENT_TYPE).getBytes(UTF_8));
        } finally {
            registry.close();
        }
    }
}
