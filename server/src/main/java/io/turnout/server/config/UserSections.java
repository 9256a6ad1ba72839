package io.turnout.server.config;

import io.turnout.broker.PasswordHash;
import io.turnout.broker.PermissionExpression;
import io.turnout.broker.Permissions;
import io.turnout.broker.TopicPermissions;
import io.turnout.broker.User;
import io.turnout.bus.config.ConfigTable;
import io.turnout.management.accounts.Roster;
import io.turnout.server.ServerSettings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code [[user]]} tables. */
final class UserSections {

    private UserSections() {}

    static void apply(ConfigTable root, ServerSettings settings) {
        Set<String> names = new HashSet<>();
        for (ConfigTable user : root.sections(
                "user",
                "name",
                "password",
                "password-hash",
                "certificate-only",
                "tags",
                "virtual-hosts",
                "configure",
                "write",
                "read",
                "replay",
                "topic")) {
            String name = user.requiredText("name");
            user.value("name", Roster::checkUserName);
            if (!names.add(name)) {
                throw user.fault("name", "there is already a user named " + name);
            }
            User read = User.named(name).withPassword(password(user)).withTags(tags(user));
            Permissions permissions = permissions(user);
            Map<String, TopicPermissions> topics = topics(user);
            for (String virtualHost : virtualHosts(user, settings)) {
                read = read.with(virtualHost, permissions);
                for (Map.Entry<String, TopicPermissions> topic : topics.entrySet()) {
                    read = read.withTopic(virtualHost, topic.getKey(), topic.getValue());
                }
            }
            settings.user(read);
        }
    }

    private static @Nullable PasswordHash password(ConfigTable user) {
        boolean certificateOnly = user.flag("certificate-only").orElse(false);
        if (Stream.of(user.has("password"), user.has("password-hash"), certificateOnly)
                        .filter(given -> given)
                        .count()
                != 1) {
            throw user.fault("password", "a user needs either this or password-hash, or else certificate-only = true");
        }
        return certificateOnly
                ? null
                : user.value("password-hash", PasswordHash::parse)
                        .orElseGet(() -> PasswordHash.of(user.requiredText("password")));
    }

    private static List<String> tags(ConfigTable user) {
        List<String> tags = user.texts("tags").orElse(List.of());
        if (!User.TAGS.containsAll(tags)) {
            throw user.fault("tags", "the tags are " + String.join(", ", User.TAGS));
        }
        return tags;
    }

    private static Permissions permissions(ConfigTable user) {
        return new Permissions(
                user.value("configure", PermissionExpression::forNames).orElse(Permissions.ALL.configure()),
                user.value("write", PermissionExpression::forNames).orElse(Permissions.ALL.write()),
                user.value("read", PermissionExpression::forNames).orElse(Permissions.ALL.read()),
                user.flag("replay").orElse(false));
    }

    private static Map<String, TopicPermissions> topics(ConfigTable user) {
        Map<String, TopicPermissions> byExchange = new HashMap<>();
        for (ConfigTable topic : user.sections("topic", "exchange", "write", "read")) {
            String exchange = topic.text("exchange").orElse("amq.topic");
            if (byExchange.containsKey(exchange)) {
                throw topic.fault("exchange", "this user already has topic permissions on " + exchange);
            }
            byExchange.put(exchange, new TopicPermissions(keys(topic, "write"), keys(topic, "read")));
        }
        return byExchange;
    }

    /** Both are required: allowing all or nothing for a forgotten one would each surprise someone. */
    private static PermissionExpression keys(ConfigTable topic, String key) {
        return topic.value(key, PermissionExpression::forKeys)
                .orElseThrow(() -> topic.fault(key, "this key is missing; \".*\" allows every key"));
    }

    private static List<String> virtualHosts(ConfigTable user, ServerSettings settings) {
        List<String> virtualHosts = user.texts("virtual-hosts").orElse(List.of(User.ANY_VIRTUAL_HOST));
        for (String virtualHost : virtualHosts) {
            if (!virtualHost.equals(User.ANY_VIRTUAL_HOST) && !settings.hasVirtualHost(virtualHost)) {
                throw user.fault("virtual-hosts", virtualHost + " is not in the file's list of virtual-hosts");
            }
        }
        return virtualHosts;
    }
}
