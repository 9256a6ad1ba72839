package io.turnout.transport.common.socket;

import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import java.util.List;

/** Connections that only look local, because a proxy or a browser on this machine opened them for someone elsewhere. */
public final class Relays {
    /** The HTTP headers by which a proxy makes itself known. */
    public static final List<String> PROXY_HEADERS = List.of("forwarded", "x-forwarded-for", "x-real-ip");

    private static final AttributeKey<Boolean> RELAYED = AttributeKey.valueOf(Relays.class, "relayed");

    private Relays() {}

    /** Keeps a user who may log in only from loopback from doing so on this socket. */
    public static void mark(Channel channel) {
        channel.attr(RELAYED).set(true);
    }

    public static boolean isMarked(Channel channel) {
        return channel.hasAttr(RELAYED);
    }
}
