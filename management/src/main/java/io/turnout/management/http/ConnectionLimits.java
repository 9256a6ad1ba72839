package io.turnout.management.http;

import io.netty.channel.Channel;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** Bounds the open connections, and the request bodies and long answers that they hold. The listener's thread owns it. */
@SuppressWarnings("FutureReturnValueIgnored") // nothing can be done about a close that fails
final class ConnectionLimits {
    static final int MOST_CONNECTIONS = 256;
    private static final long MOST_BODY_BYTES = 32 << 20;
    private static final int MOST_CHUNKED_ANSWERS = 16;

    /** Oldest first. */
    private final Set<Channel> unauthenticated = new LinkedHashSet<>();

    private final Set<Channel> answering = new HashSet<>();
    private int open;
    private long bodyBytes;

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
            answering.remove(channel);
            unauthenticated.remove(channel);
        });
        return true;
    }

    void onLoggedIn(Channel channel) {
        unauthenticated.remove(channel);
    }

    /** Tells whether there is room for an answer in chunks, which holds a window of its listing until it ends. */
    boolean startChunks(Channel channel) {
        return channel.isOpen() && answering.size() < MOST_CHUNKED_ANSWERS && answering.add(channel);
    }

    void endChunks(Channel channel) {
        answering.remove(channel);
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
