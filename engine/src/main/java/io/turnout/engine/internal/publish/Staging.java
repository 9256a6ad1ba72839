package io.turnout.engine.internal.publish;

import io.turnout.engine.Slice;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.ring.Address;
import io.turnout.engine.internal.ring.RingWriter;
import io.turnout.engine.internal.route.ExchangeNode;
import io.turnout.engine.internal.route.Router;
import org.jspecify.annotations.Nullable;

/** Routes events and stages them in a ring writer, for one thread at a time. */
final class Staging {
    static final Slice NO_PROPERTIES = new Slice();
    private static final int PATIENCE = 8;

    final PaddedKey key = new PaddedKey();
    final Router router;
    private final int maxBodyBytes;
    private @Nullable TextCache texts;
    /** How many more new strings to look up. While keys never repeat, hashing them would be wasted. */
    private int patience;

    Staging(Router router, int maxBodyBytes) {
        this.router = router;
        this.maxBodyBytes = maxBodyBytes;
    }

    /** Routes the only key of a new event. */
    void route(ExchangeNode exchange, PaddedKey only, Slice properties) {
        router.begin();
        exchange.checkNotDeleted();
        router.route(exchange, only, properties);
    }

    /** Stages an event for the router's destinations. Returns where its body goes. */
    int stageRouted(RingWriter writer, ExchangeNode exchange, PaddedKey routed, Slice properties, int bodyLength) {
        return writer.stage(
                exchange.origin(), router.version(), router.destinations(), routed, properties, checked(bodyLength));
    }

    /** Routes and stages an event. Returns where its body goes. */
    int stage(RingWriter writer, ExchangeNode exchange, CharSequence text, Slice properties, int bodyLength) {
        long version = exchange.topologyVersion();
        if (text instanceof ResolvedKey resolved) {
            byte[] address = resolved.address();
            if (Address.version(address, 0) == version && resolved.exchange.equals(exchange)) {
                return writer.stage(exchange.origin(), version, address, 0, properties, checked(bodyLength));
            }
        } else if (patience > 0 && texts != null && text instanceof String string) {
            int at = texts.find(exchange.id(), string);
            if (at != TextCache.ABSENT && Address.version(texts.addresses, at) == version) {
                patience = PATIENCE;
                return writer.stage(exchange.origin(), version, texts.addresses, at, properties, checked(bodyLength));
            }
        }
        routeAndRemember(exchange, text, properties);
        return stageRouted(writer, exchange, key, properties, bodyLength);
    }

    private void routeAndRemember(ExchangeNode exchange, CharSequence text, Slice properties) {
        key.set(text);
        route(exchange, key, properties);
        if (text instanceof ResolvedKey resolved) {
            if (resolved.exchange.equals(exchange) && !router.readHeaders()) {
                resolved.remember(router.version(), router.destinations(), key);
            }
        } else if (text instanceof String string) {
            patience = router.wasCached() ? PATIENCE : Math.max(0, patience - 1);
            if (router.wasCached()) {
                if (texts == null) {
                    texts = new TextCache();
                }
                texts.put(exchange.id(), string, router.version(), router.destinations(), key);
            }
        }
    }

    private int checked(int bodyLength) {
        if (bodyLength < 0 || bodyLength > maxBodyBytes) {
            throw new IllegalArgumentException(
                    bodyLength < 0
                            ? "a body cannot be " + bodyLength + " bytes"
                            : "the body is " + bodyLength + " bytes, over the limit of " + maxBodyBytes + " bytes");
        }
        return bodyLength;
    }
}
