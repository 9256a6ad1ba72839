package io.turnout.management.http;

import io.turnout.broker.User;

/** What a user is shown, by RabbitMQ's rules. */
public final class Visibility {
    private final User user;

    private Visibility(User user) {
        this.user = user;
    }

    public static Visibility of(User user) {
        return new Visibility(user);
    }

    /** Tells whether a virtual host and its contents are listed. */
    public boolean sees(String virtualHost) {
        return user.mayMonitor() || user.permissionsIn(virtualHost) != null;
    }

    /** Tells whether a user's connections and channels are listed. */
    public boolean seesConnectionsOf(String userName) {
        return user.mayMonitor() || user.name().equals(userName);
    }
}
