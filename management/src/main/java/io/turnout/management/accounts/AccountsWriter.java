package io.turnout.management.accounts;

import io.turnout.broker.PasswordHash;
import io.turnout.broker.User;
import io.turnout.management.json.Document;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Writes users, virtual hosts and permissions in RabbitMQ's JSON. */
public final class AccountsWriter {
    private AccountsWriter() {}

    public static Document user(User user) {
        PasswordHash hash = user.password();
        return Document.of("name", user.name())
                .with("password_hash", hash == null ? "" : hash.encoded())
                .with(
                        "hashing_algorithm",
                        (hash == null ? PasswordHash.Algorithm.SHA256 : hash.algorithm()).rabbitName())
                .with("tags", List.copyOf(user.tags()))
                .with("limits", Map.of());
    }

    public static Document host(Roster roster, String name) {
        Optional<HostEntry> host = roster.findHost(name);
        return Document.of("name", name)
                .with(
                        "metadata",
                        Document.of(
                                        "description",
                                        host.map(HostEntry::description).orElse(""))
                                .with("tags", host.map(HostEntry::tags).orElse(List.of())));
    }

    /** Lists what holds for a user in each of these virtual hosts. */
    public static Stream<Document> permissions(User user, Collection<String> virtualHosts) {
        return virtualHosts.stream()
                .sorted()
                .flatMap(host -> Stream.ofNullable(user.permissionsIn(host))
                        .map(granted -> grant(user, host)
                                .with("configure", granted.configure().pattern())
                                .with("write", granted.write().pattern())
                                .with("read", granted.read().pattern())
                                .withAll(granted.replay() ? Map.of("replay", true) : Map.of())));
    }

    public static Stream<Document> topicPermissions(User user, Collection<String> virtualHosts) {
        return virtualHosts.stream()
                .sorted()
                .flatMap(host -> new TreeMap<>(user.topicPermissionsIn(host))
                        .entrySet().stream()
                                .map(topic -> grant(user, host)
                                        .with("exchange", topic.getKey())
                                        .with("write", topic.getValue().write().pattern())
                                        .with("read", topic.getValue().read().pattern())));
    }

    private static Document grant(User user, String virtualHost) {
        return Document.of("user", user.name()).with("vhost", virtualHost);
    }
}
