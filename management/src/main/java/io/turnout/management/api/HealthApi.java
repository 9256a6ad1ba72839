package io.turnout.management.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.broker.spi.Administration;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.http.Role;
import io.turnout.management.http.Routes;
import io.turnout.management.json.Document;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks for supervisors and load balancers. */
final class HealthApi {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final String CHECKS = "/api/health/checks/";

    private final BrokerGateway gateway;
    private final Map<String, InetSocketAddress> listeners;
    private @Nullable CompletableFuture<Boolean> probe;

    HealthApi(BrokerGateway gateway, Map<String, InetSocketAddress> listeners) {
        this.gateway = gateway;
        this.listeners = listeners;
    }

    void addTo(Routes routes) {
        routes.get("/health", Role.ANYONE, request -> health())
                .get(CHECKS + "port-listener/{port}", Role.MANAGEMENT, this::port)
                .get(CHECKS + "protocol-listener/{protocol}", Role.MANAGEMENT, this::protocol)
                .get("/api/healthchecks/node/{*name}", Role.MANAGEMENT, request -> alarms());
        for (String check : List.of("alarms", "local-alarms")) {
            routes.get(CHECKS + check, Role.MANAGEMENT, request -> alarms());
        }
        routes.get(
                CHECKS + "virtual-hosts",
                Role.MANAGEMENT,
                request -> verdict(isAlive() ? null : "the broker is stuck, or its journal has failed", Map.of()));
    }

    private Response health() {
        boolean alive = isAlive();
        return Response.of(alive ? 200 : 503, "text/plain", (alive ? "ok\n" : "unavailable\n").getBytes(UTF_8));
    }

    private boolean isAlive() {
        return currentProbe().exceptionally(failure -> false).join();
    }

    /** Callers share a probe, so that however many there are the event loop has one at a time. */
    private synchronized CompletableFuture<Boolean> currentProbe() {
        if (probe == null || probe.isDone()) {
            probe = gateway.loop()
                    .submit(broker -> !broker.administration().hasJournalFailed())
                    .orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        }
        return probe;
    }

    private Response alarms() {
        return verdict(gateway.<@Nullable String>read(Administration::shortage), Map.of());
    }

    private Response port(Request request) {
        int port = Integer.parseInt(request.path("port"));
        boolean found = listeners.values().stream().anyMatch(address -> address.getPort() == port);
        return verdict(found ? null : "No active listener", Map.of(found ? "port" : "missing", port));
    }

    private Response protocol(Request request) {
        String asked = request.path("protocol").toLowerCase(Locale.ROOT).replaceFirst("^amqp0?-?9-?1$", "amqp");
        boolean found = listeners.keySet().stream()
                .anyMatch(name ->
                        asked.equals(name) || OverviewApi.rabbitName(name).matches("(http/)?" + Pattern.quote(asked)));
        return verdict(found ? null : "No active listener", Map.of(found ? "protocol" : "missing", asked));
    }

    private static Response verdict(@Nullable String problem, Map<String, ?> details) {
        return problem == null
                ? Response.json(Document.of("status", "ok").withAll(details))
                : Response.json(
                        503,
                        Document.of("status", "failed").with("reason", problem).withAll(details));
    }
}
