package io.turnout.broker;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Someone who may log in.
 *
 * @param password null for a user who logs in only with a client certificate
 * @param tags what the user may do over HTTP, in RabbitMQ's words; others are kept and mean nothing
 * @param loopbackOnly whether logins from other machines are refused
 * @param permissions by virtual host; {@link #ANY_VIRTUAL_HOST} covers those that are not named
 * @param topicPermissions by virtual host in the same way, and then by exchange; on any other, every key is allowed
 */
public record User(
        String name,
        @Nullable PasswordHash password,
        Set<String> tags,
        boolean loopbackOnly,
        Map<String, Permissions> permissions,
        Map<String, Map<String, TopicPermissions>> topicPermissions) {
    /** The key of the permissions that hold wherever no others do. */
    public static final String ANY_VIRTUAL_HOST = "*";

    public static final String ADMINISTRATOR = "administrator";
    public static final String MONITORING = "monitoring";
    public static final String POLICYMAKER = "policymaker";
    public static final String MANAGEMENT = "management";

    /** The tags that mean something. */
    public static final List<String> TAGS = List.of(ADMINISTRATOR, MONITORING, POLICYMAKER, MANAGEMENT);

    private static final String GUEST = "guest";

    public User {
        tags = Collections.unmodifiableSet(new LinkedHashSet<>(tags));
        permissions = Map.copyOf(permissions);
        topicPermissions = topicPermissions.entrySet().stream()
                .filter(inHost -> !inHost.getValue().isEmpty())
                .collect(toUnmodifiableMap(Map.Entry::getKey, inHost -> Map.copyOf(inHost.getValue())));
    }

    /** Returns a user with no password, tags or permissions. One named {@code guest} is loopback only. */
    public static User named(String name) {
        return new User(name, null, Set.of(), name.equals(GUEST), Map.of(), Map.of());
    }

    /** Returns a user who may do everything but replay, everywhere. One named {@code guest} is loopback only. */
    public static User of(String name, String password) {
        return named(name).withPassword(PasswordHash.of(password)).with(ANY_VIRTUAL_HOST, Permissions.ALL);
    }

    /** Returns {@code guest}, password {@code guest}, an administrator who may do everything, from this machine only. */
    public static User guest() {
        return of(GUEST, GUEST).withTags(Set.of(ADMINISTRATOR)).with(ANY_VIRTUAL_HOST, Permissions.ALL.withReplay());
    }

    public User withPassword(@Nullable PasswordHash hash) {
        return new User(name, hash, tags, loopbackOnly, permissions, topicPermissions);
    }

    /** Returns this user with these tags and no others. */
    public User withTags(Collection<String> given) {
        return new User(name, password, new LinkedHashSet<>(given), loopbackOnly, permissions, topicPermissions);
    }

    /** Returns this user with these permissions in one virtual host, and unchanged ones elsewhere. */
    public User with(String virtualHost, Permissions granted) {
        return withPermissions(changed(permissions, virtualHost, granted));
    }

    /** Returns this user with these permissions in one virtual host, and no access to any other. */
    public User onlyIn(String virtualHost, Permissions granted) {
        return withPermissions(Map.of(virtualHost, granted));
    }

    /** Returns this user without the permissions that name a virtual host. Those for any virtual host stay. */
    public User without(String virtualHost) {
        return withPermissions(changed(permissions, virtualHost, null));
    }

    /** Returns this user, held to these keys on one topic exchange. */
    public User withTopic(String virtualHost, String exchange, TopicPermissions granted) {
        return withTopics(virtualHost, changed(topicsNaming(virtualHost), exchange, granted));
    }

    public User withoutTopic(String virtualHost, String exchange) {
        return withTopics(virtualHost, changed(topicsNaming(virtualHost), exchange, null));
    }

    public User withoutTopics(String virtualHost) {
        return withTopics(virtualHost, Map.of());
    }

    /** Returns null if this user may not enter the virtual host. */
    public @Nullable Permissions permissionsIn(String virtualHost) {
        return permissions.getOrDefault(virtualHost, permissions.get(ANY_VIRTUAL_HOST));
    }

    /** Returns the topic permissions that hold in a virtual host, by exchange. */
    public Map<String, TopicPermissions> topicPermissionsIn(String virtualHost) {
        Map<String, TopicPermissions> all = new HashMap<>(topicsNaming(ANY_VIRTUAL_HOST));
        all.putAll(topicsNaming(virtualHost));
        return all;
    }

    /** Tells whether this user may manage users, virtual hosts and others' connections. */
    public boolean isAdministrator() {
        return tags.contains(ADMINISTRATOR);
    }

    /** Tells whether this user may see every virtual host and connection. */
    public boolean mayMonitor() {
        return isAdministrator() || tags.contains(MONITORING);
    }

    /** Tells whether this user may log in over HTTP at all. */
    public boolean mayManage() {
        return mayMonitor() || tags.contains(POLICYMAKER) || tags.contains(MANAGEMENT);
    }

    private Map<String, TopicPermissions> topicsNaming(String virtualHost) {
        return topicPermissions.getOrDefault(virtualHost, Map.of());
    }

    private User withPermissions(Map<String, Permissions> all) {
        return new User(name, password, tags, loopbackOnly, all, topicPermissions);
    }

    private User withTopics(String virtualHost, Map<String, TopicPermissions> byExchange) {
        return new User(
                name, password, tags, loopbackOnly, permissions, changed(topicPermissions, virtualHost, byExchange));
    }

    private static <V> Map<String, V> changed(Map<String, V> map, String key, @Nullable V value) {
        Map<String, V> copy = new HashMap<>(map);
        copy.compute(key, (same, earlier) -> value);
        return copy;
    }
}
