package io.turnout.management.http;

import io.netty.channel.Channel;
import java.util.LinkedHashSet;
import java.util.Set;

/** Bounds the open connections. The listener's thread owns it. */
@SuppressWarnings("FutureReturnValueIgnored") // nothing can be done about a close that fails
final class ConnectionLimits {
    static final int MOST_CONNECTIONS = 256;

    /** Oldest first. */
    private final Set<Channel> unauthenticated = new LinkedHashSet<>();

    private int open;

    /** At the limit, closes the oldest unauthenticated connection to make room. Returns false if there is none. */
    boolean admit(Channel channel) {
        if (open >= MOST_CONNECTIONS) {
            if (unauthenticated.isEmpty()) {
                return false;
            }
            Channel oldest = unauthenticated.iterator().next();
            unauthenticated.remove(oldest);
            oldest.close();
        }
        open++;
        unauthenticated.add(channel);
        channel.closeFuture().addListener(closed -> {
            open--;
            unauthenticated.remove(channel);
        });
        return true;
    }

    void onLoggedIn(Channel channel) {
        unauthenticated.remove(channel);
    }
}
