package io.turnout.management.console;

import io.turnout.broker.spi.ConsumerInfo;
import io.turnout.broker.spi.Scan;
import io.turnout.engine.Binding;
import io.turnout.engine.DestinationKind;
import io.turnout.engine.Exchange;
import io.turnout.engine.VirtualHost;
import io.turnout.management.http.HttpError;
import io.turnout.management.http.Visibility;
import io.turnout.management.metrics.ServerState;
import io.turnout.management.scan.TopN;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * As many of a virtual host's bindings as a picture can hold, with those lit that the engine's matcher follows for a key.
 *
 * @param total how many bindings passed the filter
 * @param followed how many the key follows, shown or not
 */
record RouteMap(
        List<Row> bindings,
        List<Consumers> consumers,
        int total,
        String exchangeType,
        int followed,
        boolean viaAlternate,
        long queuesReached,
        long subscriptionsReached) {
    private static final int MOST_ROWS = 40;
    private static final int MOST_EXCHANGES = 1000;
    private static final Comparator<Binding> ORDER = Comparator.comparing(
                    (Binding binding) -> binding.source().name())
            .thenComparing(Binding::destinationKind)
            .thenComparing(Binding::destination)
            .thenComparing(Binding::pattern);

    record Row(String source, String type, String pattern, String destination, DestinationKind kind, boolean lit) {}

    /** The consumers of one queue, and the name of the first. */
    record Consumers(String queue, int count, String name) {}

    static List<String> exchangeNames(ServerState server, Query query) {
        Comparator<String> order =
                Comparator.comparing((String name) -> !name.startsWith("amq.")).thenComparing(name -> name);
        return TopN.of(named(host(server, query)).map(Exchange::name), MOST_EXCHANGES, order)
                .items();
    }

    static RouteMap of(ServerState server, Query query) {
        VirtualHost host = host(server, query);
        String name = query.name("exchange");
        Exchange start = name.isEmpty() ? null : host.findExchange(name);
        if (start == null) {
            throw new HttpError(404, "no exchange '" + name + "' in vhost '" + host.name() + "'");
        }
        Set<Binding> route = query.has("key") ? Set.copyOf(start.explain(query.name("key"), headers(query))) : Set.of();
        Predicate<String> filter = query.filter();
        TopN<Binding> first = TopN.of(
                named(host)
                        .flatMap(exchange -> exchange.bindings().stream())
                        .filter(binding -> route.contains(binding)
                                || Stream.of(binding.source().name(), binding.pattern(), binding.destination())
                                        .anyMatch(filter)),
                MOST_ROWS,
                Comparator.comparing((Binding binding) -> !route.contains(binding))
                        .thenComparing(binding -> !binding.source().equals(start))
                        .thenComparing(ORDER));
        // While everything fits, rows keep one order, so that they do not move as a key is typed.
        Stream<Binding> shown =
                first.count() <= MOST_ROWS ? first.items().stream().sorted(ORDER) : first.items().stream();
        List<Row> rows =
                shown.map(binding -> row(binding, route.contains(binding))).toList();
        return new RouteMap(
                rows,
                consumers(
                        server, host.name(), rows, Visibility.of(query.request().user())),
                first.count(),
                typeOf(start),
                route.size(),
                !route.isEmpty() && route.stream().map(Binding::source).noneMatch(start::equals),
                reached(route, DestinationKind.QUEUE),
                reached(route, DestinationKind.SUBSCRIPTION));
    }

    private static VirtualHost host(ServerState server, Query query) {
        VirtualHost host = server.engine().findVirtualHost(query.visibleHost());
        if (host == null) {
            throw new HttpError(404, "no vhost '" + query.text("vhost") + "'");
        }
        return host;
    }

    /** The nameless exchange has a binding for every queue, and ones whose keys are secret reply addresses. */
    private static Stream<Exchange> named(VirtualHost host) {
        return host.exchanges().stream().filter(exchange -> !exchange.name().isEmpty());
    }

    private static Map<String, String> headers(Query query) {
        Map<String, String> headers = new HashMap<>();
        for (String pair : (query.has("headers") ? query.name("headers") : "").split(",", -1)) {
            String[] parts = pair.split("=", 2);
            if (!pair.isBlank()) {
                headers.put(parts[0].strip(), parts.length == 2 ? parts[1].strip() : "");
            }
        }
        return headers;
    }

    private static Row row(Binding binding, boolean lit) {
        Exchange source = binding.source();
        String rule = switch (source.type()) {
            case FANOUT -> "(every key)";
            case HEADERS ->
                binding.arguments().entrySet().stream().map(String::valueOf).collect(Collectors.joining(", "));
            default -> binding.pattern();
        };
        String shown = rule.length() > 300 ? rule.substring(0, 300) : rule;
        return new Row(source.name(), typeOf(source), shown, binding.destination(), binding.destinationKind(), lit);
    }

    private static List<Consumers> consumers(ServerState server, String host, List<Row> rows, Visibility visibility) {
        Set<String> shown = rows.stream().map(Row::destination).collect(Collectors.toSet());
        Map<String, Consumers> byQueue = server.scanner()
                .all(broker -> Scan.of(shown).flatMap(queue -> broker.consumers(host, queue)))
                .collect(Collectors.toMap(
                        ConsumerInfo::queue,
                        consumer -> new Consumers(consumer.queue(), 1, Subscriber.nameOf(consumer, visibility)),
                        (first, next) -> new Consumers(first.queue(), first.count() + 1, first.name())));
        return List.copyOf(byQueue.values());
    }

    private static long reached(Set<Binding> route, DestinationKind kind) {
        return route.stream()
                .filter(binding -> binding.destinationKind() == kind)
                .map(Binding::destination)
                .distinct()
                .count();
    }

    private static String typeOf(Exchange exchange) {
        return exchange.type().name().toLowerCase(Locale.ROOT);
    }
}
