package io.turnout.broker.internal.model;

import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static io.turnout.broker.spi.ReplyCode.NOT_ALLOWED;

import io.turnout.broker.Permissions;
import io.turnout.broker.User;
import io.turnout.broker.spi.BrokerException;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Slice;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The one place where a user's permissions in a virtual host are checked. */
public final class Access {
    private static final String NAMELESS_EXCHANGE = "amq.default";
    private static final Permissions NONE = Permissions.of("", "", "");

    private final Host host;
    private User user;
    private Grants grants;

    public Access(User user, Host host) {
        if (user.permissionsIn(host.name) == null) {
            throw new BrokerException(
                    NOT_ALLOWED, "access to vhost '" + host.name + "' refused for user '" + user.name() + "'");
        }
        this.host = host;
        this.user = user;
        grants = new Grants(user, host.name);
    }

    public User user() {
        return user;
    }

    /** Follows a change to the user. One who may no longer enter the virtual host stays, and is refused everything. */
    public void update(User changed) {
        user = changed;
        grants = new Grants(changed, host.name);
    }

    public void checkConfigure(String kind, String name) {
        check(grants.configure, kind, name);
    }

    public void checkWrite(String kind, String name) {
        check(grants.write, kind, name);
    }

    public void checkRead(String kind, String name) {
        check(grants.read, kind, name);
    }

    /** Any of the three permissions lets a user learn that a queue or an exchange exists, as in RabbitMQ 4.3.1. */
    public void checkAny(String kind, String name) {
        Names.checkLength("a name", name);
        if (!mayKnowOf(Slice.of(name))) {
            throw refusal(host.describe(kind, name));
        }
    }

    public boolean mayKnowOf(Slice name) {
        return name.length() <= Names.MAX_NAME_BYTES
                && (grants.read.allows(name) || grants.write.allows(name) || grants.configure.allows(name));
    }

    public boolean mayConfigure(String name) {
        return grants.configure.allows(name);
    }

    public boolean mayRead(String name) {
        return grants.read.allows(name);
    }

    public boolean mayReplay() {
        return grants.replay;
    }

    public void checkReplay() {
        if (!grants.replay) {
            throw new BrokerException(
                    ACCESS_REFUSED, "replay in vhost '" + host.name + "' refused for user '" + user.name() + "'");
        }
    }

    /** Tells whether any key can be refused. For most users none can, and their publishes skip the checks. */
    public boolean hasTopicRules() {
        return !grants.writableKeys.isEmpty();
    }

    public void checkTopicWrite(ExchangeEntry exchange, Slice key) {
        if (!allows(grants.writableKeys, exchange, key)) {
            throw topicRefusal(exchange, key.toString());
        }
    }

    public void checkTopicRead(ExchangeEntry exchange, String pattern) {
        checkShort("a binding's key", pattern);
        if (hasTopicRules() && !mayReadTopic(exchange, Slice.of(pattern))) {
            throw topicRefusal(exchange, pattern);
        }
    }

    boolean mayReadTopic(ExchangeEntry exchange, Slice key) {
        return allows(grants.readableKeys, exchange, key);
    }

    private void check(PermissionMatcher permission, String kind, String name) {
        checkShort("a name", name);
        String shown = name.isEmpty() ? NAMELESS_EXCHANGE : name;
        if (!permission.allows(shown)) {
            throw refusal(host.describe(kind, shown));
        }
    }

    /** HTTP can bring text of any length, over which an everyday expression would hold the event loop for hours. */
    private static void checkShort(String what, String text) {
        if (text.length() > Names.MAX_NAME_BYTES) { // which, unlike counting bytes, makes no garbage
            Names.checkLength(what, text);
        }
    }

    private BrokerException topicRefusal(ExchangeEntry exchange, String key) {
        return refusal("topic '" + key + "' in " + exchange);
    }

    private BrokerException refusal(String what) {
        return new BrokerException(ACCESS_REFUSED, "access to " + what + " refused for user '" + user.name() + "'");
    }

    private static boolean allows(Map<String, PermissionMatcher> rules, ExchangeEntry exchange, Slice key) {
        PermissionMatcher rule = rules.get(exchange.name);
        return rule == null || exchange.exchange.type() != ExchangeType.TOPIC || rule.allows(key);
    }

    /** A user's permissions in one virtual host, ready to match. */
    private static final class Grants {
        final boolean replay;
        final PermissionMatcher configure;
        final PermissionMatcher write;
        final PermissionMatcher read;
        final Map<String, PermissionMatcher> writableKeys = new HashMap<>();
        final Map<String, PermissionMatcher> readableKeys = new HashMap<>();

        Grants(User user, String virtualHost) {
            Permissions permissions = Objects.requireNonNullElse(user.permissionsIn(virtualHost), NONE);
            replay = permissions.replay();
            configure = new PermissionMatcher(permissions.configure(), user.name(), virtualHost);
            write = new PermissionMatcher(permissions.write(), user.name(), virtualHost);
            read = new PermissionMatcher(permissions.read(), user.name(), virtualHost);
            user.topicPermissionsIn(virtualHost).forEach((exchange, topics) -> {
                writableKeys.put(exchange, new PermissionMatcher(topics.write(), user.name(), virtualHost));
                readableKeys.put(exchange, new PermissionMatcher(topics.read(), user.name(), virtualHost));
            });
        }
    }
}
