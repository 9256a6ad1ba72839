package io.turnout.transport.common;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A protocol, and where it is served. */
record Listener(
        Protocol protocol,
        InetSocketAddress address,
        @Nullable ServerTls tls) {
    /** Returns the protocol's name, with an s after it over TLS. */
    String name() {
        return protocol.name() + (tls == null ? "" : "s");
    }
}
