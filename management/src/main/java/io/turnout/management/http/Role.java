package io.turnout.management.http;

import io.turnout.broker.User;

/** Who may use a route, by RabbitMQ's tags. */
public enum Role {
    /** Needs no login. */
    ANYONE(4 << 10),
    MANAGEMENT(1 << 20),
    MONITORING(1 << 20),
    ADMINISTRATOR(16 << 20);

    final int maxBodyBytes;

    Role(int maxBodyBytes) {
        this.maxBodyBytes = maxBodyBytes;
    }

    public boolean isHeldBy(User user) {
        return switch (this) {
            case ANYONE -> true;
            case MANAGEMENT -> user.mayManage();
            case MONITORING -> user.mayMonitor();
            case ADMINISTRATOR -> user.isAdministrator();
        };
    }

    /** Refuses, in RabbitMQ's words, a user who lacks this role. */
    public void require(User user) {
        if (!isHeldBy(user)) {
            String lacked = !user.mayManage() ? "management" : this == MONITORING ? "monitor" : "administrator";
            throw new HttpError(401, "Not " + lacked + " user");
        }
    }
}
