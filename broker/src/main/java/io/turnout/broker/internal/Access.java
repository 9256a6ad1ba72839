package io.turnout.broker.internal;

import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static io.turnout.broker.spi.ReplyCode.NOT_ALLOWED;

import io.turnout.broker.Permissions;
import io.turnout.broker.User;
import io.turnout.broker.spi.BrokerException;
import java.util.regex.Matcher;

/** The one place where a user's permissions in a virtual host are checked. */
final class Access {
    private static final String NAMELESS_EXCHANGE = "amq.default";

    private final User user;
    private final Host host;
    private final boolean replay;
    private final Matcher configure;
    private final Matcher write;
    private final Matcher read;

    Access(User user, Host host) {
        Permissions permissions = user.permissionsIn(host.name);
        if (permissions == null) {
            throw new BrokerException(
                    NOT_ALLOWED, "access to vhost '" + host.name + "' refused for user '" + user.name() + "'");
        }
        this.user = user;
        this.host = host;
        replay = permissions.replay();
        configure = permissions.configure().matcher("");
        write = permissions.write().matcher("");
        read = permissions.read().matcher("");
    }

    void checkConfigure(String kind, String name) {
        check(configure, kind, name);
    }

    void checkWrite(String kind, String name) {
        check(write, kind, name);
    }

    void checkRead(String kind, String name) {
        check(read, kind, name);
    }

    boolean mayConfigure(String name) {
        return allows(configure, name);
    }

    boolean mayRead(String name) {
        return allows(read, name);
    }

    void checkReplay() {
        if (!replay) {
            throw new BrokerException(
                    ACCESS_REFUSED, "replay in vhost '" + host.name + "' refused for user '" + user.name() + "'");
        }
    }

    private void check(Matcher permission, String kind, String name) {
        String shown = name.isEmpty() ? NAMELESS_EXCHANGE : name;
        if (!allows(permission, shown)) {
            throw new BrokerException(
                    ACCESS_REFUSED,
                    "access to " + host.describe(kind, shown) + " refused for user '" + user.name() + "'");
        }
    }

    private static boolean allows(Matcher permission, String name) {
        String expression = permission.pattern().pattern();
        return expression.equals(".*")
                || (!expression.isEmpty() && permission.reset(name).find());
    }
}
