package io.turnout.broker.internal.model;

import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;

import io.turnout.broker.LoginHook;
import io.turnout.broker.User;
import io.turnout.broker.Users;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Login;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides who a connection is. */
public final class Logins {
    private final Users users;
    private final List<LoginHook> hooks;

    public Logins(Users users, List<LoginHook> hooks) {
        this.users = users;
        this.hooks = hooks;
    }

    public User authenticate(Login login, SocketAddress from) {
        String password = login.password();
        User user = password == null ? users.find(login.name()) : identify(login.name(), password);
        if (user == null || (user.loopbackOnly() && (login.relayed() || !isLoopback(from)))) {
            // The login is left out, because it may be a token.
            throw new BrokerException(
                    ACCESS_REFUSED,
                    "login refused: "
                            + (password == null ? "the certificate names no user" : "the name or password is wrong")
                            + ", or the user may log in only from loopback");
        }
        return user;
    }

    public User current(User user) {
        User now = users.find(user.name());
        if (now == null) {
            throw new BrokerException(ACCESS_REFUSED, "user '" + user.name() + "' is deleted");
        }
        return now;
    }

    private @Nullable User identify(String login, String password) {
        for (LoginHook hook : hooks) {
            String name = hook.identify(login, password);
            if (name != null) {
                return users.find(name);
            }
        }
        return users.verify(login, password);
    }

    private static boolean isLoopback(SocketAddress address) {
        return address instanceof InetSocketAddress socket
                && !socket.isUnresolved()
                && socket.getAddress().isLoopbackAddress();
    }
}
