package io.turnout.management.http;

import io.netty.channel.Channel;
import java.util.LinkedHashSet;
import java.util.Set;

/** Bounds the open connections and the request bodies that they hold. The listener's thread owns it. */
@SuppressWarnings("FutureReturnValueIgnored") // nothing can be done about a close that fails
final class Crowd {
    static final int MOST_CONNECTIONS = 256;
    private static final long MOST_BODY_BYTES = 32 << 20;

    /** Oldest first. */
    private final Set<Channel> strangers = new LinkedHashSet<>();

    private int open;
    private long bodyBytes;

    /** When all places are taken, the oldest connection that has not logged in gives up its own. */
    boolean admit(Channel channel) {
        if (open >= MOST_CONNECTIONS) {
            if (strangers.isEmpty()) {
                return false;
            }
            Channel oldest = strangers.iterator().next();
            strangers.remove(oldest);
            oldest.close();
        }
        open++;
        strangers.add(channel);
        channel.closeFuture().addListener(closed -> {
            open--;
            strangers.remove(channel);
        });
        return true;
    }

    void onLoggedIn(Channel channel) {
        strangers.remove(channel);
    }

    void hold(int bytes) {
        if (bodyBytes + bytes > MOST_BODY_BYTES) {
            throw new HttpError(503, "too many large requests are under way; try again");
        }
        bodyBytes += bytes;
    }

    void release(int bytes) {
        bodyBytes -= bytes;
    }
}
