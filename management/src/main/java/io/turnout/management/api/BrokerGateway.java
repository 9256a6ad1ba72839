package io.turnout.management.api;

import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.Scan;
import io.turnout.broker.spi.Topology;
import io.turnout.engine.Engine;
import io.turnout.engine.VirtualHost;
import io.turnout.management.definitions.UserSession;
import io.turnout.management.http.HttpError;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.http.Visibility;
import io.turnout.management.scan.Scanner;
import io.turnout.transport.common.BrokerLoop;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How requests reach the broker, and which of its virtual hosts they may concern. */
record BrokerGateway(Engine engine, BrokerLoop loop) {
    /** A server is one node, and its name tells a user nothing about the machine. */
    static final String NODE = "turnout@localhost";

    static final String VHOST = "vhost";

    <T extends @Nullable Object> T read(Function<Administration, T> question) {
        return loop.call(broker -> question.apply(broker.administration()));
    }

    Scanner scanner() {
        return new Scanner(loop);
    }

    /** Scans each virtual host that a request covers. */
    <T> Stream<T> list(Request request, BiFunction<Administration, String, Scan<T>> start) {
        return scanner().in(hosts(request), start);
    }

    List<String> allHosts() {
        return engine.virtualHosts().stream().map(VirtualHost::name).sorted().toList();
    }

    /** Returns the virtual host in the path or, if there is none, all that the user sees. */
    List<String> hosts(Request request) {
        return request.hasPath(VHOST)
                ? List.of(visibleHost(request))
                : allHosts().stream()
                        .filter(Visibility.of(request.user())::sees)
                        .toList();
    }

    String existingHost(Request request) {
        if (engine.findVirtualHost(request.path(VHOST)) == null) {
            throw HttpError.notFound();
        }
        return request.path(VHOST);
    }

    String visibleHost(Request request) {
        if (!Visibility.of(request.user()).sees(existingHost(request))) {
            throw new HttpError(401, "User not authorised to access virtual host");
        }
        return request.path(VHOST);
    }

    UserSession userSession(Request request) {
        return new UserSession(loop, request.user(), visibleHost(request));
    }

    /** Changes the topology as the request's user, and returns once that would outlast a crash. */
    void change(Request request, Consumer<Topology> change) {
        try (UserSession userSession = userSession(request)) {
            userSession.call(session -> {
                change.accept(session.topology());
                return session;
            });
        }
        UserSession.awaitSync(loop);
    }

    static Response createdUnless(boolean existed) {
        return Response.empty(existed ? 204 : 201);
    }

    static boolean asks(Request request, String option) {
        String value = request.query(option);
        if (value != null && !value.matches("(?i)true|false")) {
            throw new HttpError(400, option + " must be true or false");
        }
        return "true".equalsIgnoreCase(value);
    }
}
