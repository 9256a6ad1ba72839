package io.turnout.management.accounts;

import io.turnout.broker.PasswordHash;
import io.turnout.broker.PermissionExpression;
import io.turnout.broker.Permissions;
import io.turnout.broker.TopicPermissions;
import io.turnout.broker.User;
import io.turnout.management.json.Fields;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/** Reads users, virtual hosts and permissions in RabbitMQ's JSON: from a request, definitions or the stored file. */
public final class AccountsReader {
    private static final String HASH = "password_hash";
    private static final String ALGORITHM = "hashing_algorithm";

    private AccountsReader() {}

    /**
     * Adds what definitions list to a roster.
     *
     * @param existsElsewhere tells of a virtual host that the roster does not know
     * @return the users who were left as the config has them
     */
    public static Set<String> merge(Fields definitions, Roster roster, Predicate<String> existsElsewhere) {
        return merge(
                definitions, roster, existsElsewhere, PermissionExpression::forNames, PermissionExpression::forKeys);
    }

    /** Reads the stored file, where an expression that new input cannot have is kept, and matches nothing. */
    static void mergeStored(Fields stored, Roster roster) {
        merge(
                stored,
                roster,
                anyHost -> true,
                names -> PermissionExpression.stored(names, false),
                keys -> PermissionExpression.stored(keys, true));
    }

    private static Set<String> merge(
            Fields definitions,
            Roster roster,
            Predicate<String> existsElsewhere,
            Function<String, PermissionExpression> names,
            Function<String, PermissionExpression> keys) {
        Set<String> kept = new TreeSet<>();
        for (Fields host : definitions.objects("vhosts")) {
            roster.putHost(host(host.value("name", HostEntry::named).name(), host));
        }
        Set<String> hosts = new HashSet<>(roster.virtualHosts());
        hosts.add(User.ANY_VIRTUAL_HOST);
        Predicate<String> exists = existsElsewhere.or(hosts::contains);
        for (Fields user : definitions.objects("users")) {
            String name = user.value("name", Roster::checkUserName);
            put(user(roster.find(name).orElse(User.named(name)), user), roster, kept);
        }
        for (Fields grant : definitions.objects("permissions")) {
            put(permissions(holder(grant, roster), hostOf(grant, exists), grant, names), roster, kept);
        }
        for (Fields grant : definitions.objects("topic_permissions")) {
            put(topicPermissions(holder(grant, roster), hostOf(grant, exists), grant, keys), roster, kept);
        }
        return kept;
    }

    public static HostEntry host(String name, Fields host) {
        Fields described = host.has("metadata") ? host.object("metadata") : host;
        refuseLimits(host);
        for (Fields place : List.of(host, described)) {
            if (!Set.of("classic", "undefined").contains(place.text("default_queue_type", "classic"))) {
                throw place.fault("default_queue_type", "Turnout has no default queue type other than classic");
            }
        }
        if (host.flag("tracing", false)) {
            throw host.fault("tracing", "Turnout has no firehose tracing; its journal holds the traffic");
        }
        return new HostEntry(name, described.text("description", ""), described.words("tags"));
    }

    /** Returns a user with the tags and the password that the fields give. As in RabbitMQ, an old password goes. */
    public static User user(User earlier, Fields user) {
        // rabbitmqadmin names a virtual host in all that it declares.
        user.allowOnly("name", "tags", "password", HASH, ALGORITHM, "limits", "vhost");
        refuseLimits(user);
        User tagged = earlier.withTags(user.words("tags"));
        String password = user.text("password", "");
        boolean hashed = !user.text(HASH, "").isEmpty();
        if (hashed && !password.isEmpty()) {
            throw user.fault("password", "give this or " + HASH + ", not both");
        } else if (hashed && user.has(ALGORITHM)) {
            PasswordHash.Algorithm algorithm = user.value(ALGORITHM, PasswordHash.Algorithm::named);
            return tagged.withPassword(user.value(HASH, hash -> PasswordHash.parse(hash, algorithm)));
        } else if (hashed) {
            return tagged.withPassword(user.value(HASH, PasswordHash::parse));
        } else if (!password.isEmpty()) {
            return tagged.withPassword(PasswordHash.of(password));
        }
        return tagged.withPassword(null);
    }

    /** RabbitMQ's tools know nothing of replay, so where it is not given it stays as it was. */
    public static User permissions(User user, String virtualHost, Fields grant) {
        return permissions(user, virtualHost, grant, PermissionExpression::forNames);
    }

    private static User permissions(
            User user, String virtualHost, Fields grant, Function<String, PermissionExpression> names) {
        grant.allowOnly("configure", "write", "read", "replay", "vhost", "user", "username");
        Permissions earlier = user.permissionsIn(virtualHost);
        return user.with(
                virtualHost,
                new Permissions(
                        grant.value("configure", names),
                        grant.value("write", names),
                        grant.value("read", names),
                        grant.flag("replay", earlier != null && earlier.replay())));
    }

    public static User topicPermissions(User user, String virtualHost, Fields grant) {
        return topicPermissions(user, virtualHost, grant, PermissionExpression::forKeys);
    }

    private static User topicPermissions(
            User user, String virtualHost, Fields grant, Function<String, PermissionExpression> keys) {
        grant.allowOnly("exchange", "write", "read", "vhost", "user", "username");
        return user.withTopic(
                virtualHost,
                grant.text("exchange"),
                new TopicPermissions(grant.value("write", keys), grant.value("read", keys)));
    }

    private static void put(User user, Roster roster, Set<String> kept) {
        if (roster.sourceOf(user.name()) == Roster.Source.CONFIG) {
            kept.add(user.name());
        } else {
            roster.put(user);
        }
    }

    private static User holder(Fields grant, Roster roster) {
        String name = grant.text("user");
        if (roster.sourceOf(name) == Roster.Source.CONFIG) {
            return User.named(name); // whose grant is checked, and then left out
        }
        return roster.find(name).orElseThrow(() -> grant.fault("user", "there is no user '" + name + "'"));
    }

    private static String hostOf(Fields grant, Predicate<String> exists) {
        String name = grant.text("vhost");
        if (!exists.test(name)) {
            throw grant.fault("vhost", "there is no virtual host '" + name + "'");
        }
        return name;
    }

    private static void refuseLimits(Fields owner) {
        if (owner.hasContent("limits")) {
            throw owner.fault("limits", "Turnout has no limits for one user or virtual host");
        }
    }
}
