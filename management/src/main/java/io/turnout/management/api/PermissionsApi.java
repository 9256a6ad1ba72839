package io.turnout.management.api;

import io.turnout.broker.User;
import io.turnout.management.accounts.Accounts;
import io.turnout.management.accounts.AccountsReader;
import io.turnout.management.accounts.AccountsWriter;
import io.turnout.management.accounts.Roster;
import io.turnout.management.http.HttpError;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.http.Role;
import io.turnout.management.http.Routes;
import io.turnout.management.json.Document;
import io.turnout.management.json.Fields;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Lists, grants and revokes permissions and topic permissions. */
record PermissionsApi(BrokerGateway gateway, Accounts accounts) {
    private static final String ONE = "/api/permissions/{vhost}/{user}";
    private static final String TOPICS = "/api/topic-permissions/{vhost}/{user}";

    /** One of the two kinds of permission, as it holds for a user in some virtual hosts. */
    private interface Kind extends BiFunction<User, Collection<String>, Stream<Document>> {}

    /** Reads one kind of permission into a user. */
    private interface Grant {
        User apply(User user, String virtualHost, Fields given);
    }

    void addTo(Routes routes) {
        Kind plain = AccountsWriter::permissions;
        Kind topic = AccountsWriter::topicPermissions;
        Map.of("permissions", plain, "topic-permissions", topic).forEach((name, kind) -> {
            for (String prefix : List.of("/api/", "/api/vhosts/{vhost}/", "/api/users/{user}/")) {
                routes.get(prefix + name, Role.ADMINISTRATOR, request -> Listing.of(request, find(request, kind)));
            }
        });
        routes.get(
                        ONE,
                        Role.ADMINISTRATOR,
                        request -> Listing.one(request, find(request, plain).findAny()))
                .put(ONE, Role.ADMINISTRATOR, request -> grant(request, plain, AccountsReader::permissions))
                .delete(ONE, Role.ADMINISTRATOR, request -> revoke(request, plain, this::revokeHost))
                .get(TOPICS, Role.ADMINISTRATOR, request -> Response.json(require(request, topic)))
                .put(TOPICS, Role.ADMINISTRATOR, request -> grant(request, topic, AccountsReader::topicPermissions))
                .delete(TOPICS, Role.ADMINISTRATOR, request -> revoke(request, topic, PermissionsApi::revokeTopics))
                .delete(
                        TOPICS + "/{exchange}",
                        Role.ADMINISTRATOR,
                        request -> revoke(request, topic, PermissionsApi::revokeTopics));
    }

    private Response grant(Request request, Kind kind, Grant grant) throws IOException {
        Fields given = request.json();
        String host = request.path(BrokerGateway.VHOST);
        requireSame(given, "vhost", host);
        requireSame(given, "user", request.path("user"));
        requireSame(given, "username", request.path("user"));
        return accounts.change(roster -> {
            User user = roster.find(request.path("user"))
                    .filter(found -> gateway.allHosts().contains(host))
                    .orElseThrow(() -> new HttpError(400, "vhost_or_user_not_found"));
            roster.put(grant.apply(user, host, given));
            return BrokerGateway.createdUnless(
                    kind.apply(user, List.of(host)).findAny().isPresent());
        });
    }

    /** RabbitMQ's tools repeat in the body what the path names. */
    private static void requireSame(Fields given, String field, String inPath) {
        if (!given.text(field, inPath).equals(inPath)) {
            throw given.fault(field, "the path names '" + inPath + "'");
        }
    }

    private Response revoke(Request request, Kind kind, BiConsumer<Request, Roster> edit) throws IOException {
        return accounts.change(roster -> {
            require(request, kind);
            edit.accept(request, roster);
            return Response.empty(204);
        });
    }

    private void revokeHost(Request request, Roster roster) {
        roster.revoke(UsersApi.userIn(request, roster), request.path(BrokerGateway.VHOST), gateway.allHosts());
    }

    private static void revokeTopics(Request request, Roster roster) {
        User user = UsersApi.userIn(request, roster);
        String host = request.path(BrokerGateway.VHOST);
        String exchange = request.hasPath("exchange") ? request.path("exchange") : null;
        User left = exchange == null ? user.withoutTopics(host) : user.withoutTopic(host, exchange);
        if (left.equals(user)
                && (exchange == null || user.topicPermissionsIn(host).containsKey(exchange))) {
            throw new HttpError(
                    400,
                    "these hold in every virtual host: remove them in the config file, or with"
                            + " turnout user revoke --topics --vhost '*'");
        }
        roster.put(left);
    }

    private List<Document> require(Request request, Kind kind) {
        List<Document> found = find(request, kind).toList();
        if (found.isEmpty()) {
            throw HttpError.notFound();
        }
        return found;
    }

    private Stream<Document> find(Request request, Kind kind) {
        Roster roster = accounts.roster();
        List<String> hosts = gateway.hosts(request);
        List<User> users = request.hasPath("user") ? List.of(UsersApi.userIn(request, roster)) : roster.users();
        return users.stream().flatMap(user -> kind.apply(user, hosts));
    }
}
