package io.turnout.transport.stomp.internal.websocket;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.turnout.transport.common.socket.Relays;
import java.util.Locale;
import java.util.Set;

/**
 * Keeps only the headers that an upgrade needs. Netty limits their bytes but not their number, and a short one takes
 * thirty times its size in memory, which anyone could make the server hold before logging in.
 */
public final class UpgradeHeaders extends DefaultHttpHeaders {
    private static final int MOST = 16;
    private static final Set<String> NEEDED = Set.of(
            "host",
            "origin",
            "connection",
            "upgrade",
            "content-length",
            "transfer-encoding",
            "sec-websocket-key",
            "sec-websocket-protocol",
            "sec-websocket-version");

    private static final HttpHeadersFactory FACTORY = new HttpHeadersFactory() {
        @Override
        public HttpHeaders newHeaders() {
            return new UpgradeHeaders();
        }

        @Override
        public HttpHeaders newEmptyHeaders() {
            return new UpgradeHeaders();
        }
    };

    private UpgradeHeaders() {}

    public static HttpDecoderConfig decoding() {
        return new HttpDecoderConfig().setHeadersFactory(FACTORY).setTrailersFactory(FACTORY);
    }

    @Override
    public HttpHeaders add(CharSequence name, Object value) {
        String lowered = name.toString().toLowerCase(Locale.ROOT);
        if (!NEEDED.contains(lowered) && !Relays.PROXY_HEADERS.contains(lowered)) {
            return this;
        }
        if (size() >= MOST) {
            throw new IllegalArgumentException("the request repeats its headers");
        }
        return super.add(name, value);
    }
}
