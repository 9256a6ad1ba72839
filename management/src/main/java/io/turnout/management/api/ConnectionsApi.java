package io.turnout.management.api;

import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.ChannelInfo;
import io.turnout.broker.spi.ConnectionInfo;
import io.turnout.broker.spi.ConsumerInfo;
import io.turnout.management.http.HttpError;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.http.Role;
import io.turnout.management.http.Routes;
import io.turnout.management.http.Visibility;
import io.turnout.management.scan.Orders;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists connections, channels and consumers, and closes connections. Without the monitoring tag, a user's own. */
record ConnectionsApi(BrokerGateway gateway) {
    private static final String ONE = "/api/connections/{name}";
    private static final String OF_USER = "/api/connections/username/{user}";
    private static final Listing<ConnectionInfo> CONNECTIONS =
            new Listing<>(Orders.CONNECTIONS, ConnectionInfo::name, ConnectionJson::of);
    private static final Listing<ChannelInfo> CHANNELS = new Listing<>(
            Orders.CHANNELS,
            channel -> ConnectionJson.nameOf(channel.connection(), channel.number()),
            ConnectionJson::of);
    private static final Listing<ConsumerInfo> CONSUMERS =
            new Listing<>(Orders.CONSUMERS, consumer -> "", ConnectionJson::of);

    void addTo(Routes routes) {
        routes.get("/api/connections", Role.MANAGEMENT, this::listConnections)
                .get("/api/vhosts/{vhost}/connections", Role.MANAGEMENT, this::listConnections)
                .get(OF_USER, Role.MANAGEMENT, this::listConnections)
                .delete(
                        OF_USER,
                        Role.MANAGEMENT,
                        request -> close(request, connections(request).toList()))
                .get(
                        ONE,
                        Role.MANAGEMENT,
                        request -> Listing.one(request, Optional.of(ConnectionJson.of(one(request)))))
                .delete(ONE, Role.MANAGEMENT, request -> close(request, List.of(one(request))))
                .get(ONE + "/channels", Role.MANAGEMENT, this::listChannelsOfOne)
                .get("/api/channels", Role.MANAGEMENT, this::listChannels)
                .get("/api/vhosts/{vhost}/channels", Role.MANAGEMENT, this::listChannels)
                .get("/api/channels/{name}", Role.MANAGEMENT, this::channel)
                .get("/api/consumers", Role.MANAGEMENT, this::listConsumers)
                .get("/api/consumers/{vhost}", Role.MANAGEMENT, this::listConsumers);
    }

    private Response listConnections(Request request) {
        return CONNECTIONS.answer(request, () -> connections(request));
    }

    private Response listChannels(Request request) {
        return CHANNELS.answer(request, () -> channels(request));
    }

    private Response listChannelsOfOne(Request request) {
        String name = one(request).name();
        return CHANNELS.answer(
                request,
                () -> channels(request).filter(channel -> channel.connection().equals(name)));
    }

    private Response channel(Request request) {
        return Listing.one(
                request,
                channels(request)
                        .filter(channel -> ConnectionJson.nameOf(channel.connection(), channel.number())
                                .equals(request.path("name")))
                        .map(ConnectionJson::of)
                        .findAny());
    }

    private Response listConsumers(Request request) {
        return CONSUMERS.answer(request, () -> gateway.list(request, Administration::consumers));
    }

    private Response close(Request request, List<ConnectionInfo> connections) {
        if (!connections.stream()
                .allMatch(one -> one.user().equals(request.user().name()))) {
            Role.ADMINISTRATOR.require(request.user());
        }
        String reason = Objects.requireNonNullElse(request.header("x-reason"), "Closed via management API");
        Set<String> names = connections.stream().map(ConnectionInfo::name).collect(Collectors.toSet());
        return gateway.read(broker -> {
            broker.closeConnections(names, reason);
            return Response.empty(204);
        });
    }

    private ConnectionInfo one(Request request) {
        ConnectionInfo found = gateway.scanner()
                .all(Administration::connections)
                .filter(connection -> connection.name().equals(request.path("name")))
                .findAny()
                .orElseThrow(HttpError::notFound);
        if (!Visibility.of(request.user()).seesConnectionsOf(found.user())) {
            throw new HttpError(401, "User not authorised to access object");
        }
        return found;
    }

    private Stream<ConnectionInfo> connections(Request request) {
        BiPredicate<String, String> shown = shown(request);
        return gateway.scanner()
                .all(Administration::connections)
                .filter(connection -> shown.test(connection.user(), connection.virtualHost()));
    }

    private Stream<ChannelInfo> channels(Request request) {
        BiPredicate<String, String> shown = shown(request);
        return gateway.scanner()
                .all(Administration::channels)
                .filter(channel -> shown.test(channel.user(), channel.virtualHost()));
    }

    private BiPredicate<String, String> shown(Request request) {
        String onlyHost = request.hasPath(BrokerGateway.VHOST) ? gateway.visibleHost(request) : null;
        return (user, host) -> Visibility.of(request.user()).seesConnectionsOf(user)
                && (onlyHost == null || onlyHost.equals(host))
                && (!request.hasPath("user") || request.path("user").equals(user));
    }
}
