package io.turnout.engine.internal.publish;

import io.turnout.engine.Slice;
import io.turnout.engine.internal.match.IdSet;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.ring.RingWriter;
import io.turnout.engine.internal.route.ExchangeNode;
import io.turnout.engine.internal.route.Router;

/** Joins one thread's router to its ring writer. */
final class Staging {
    static final Slice NO_PROPERTIES = new Slice();

    final PaddedKey key = new PaddedKey();
    final Router router;
    final RingWriter writer;
    private final int maxBodyBytes;

    Staging(Router router, RingWriter writer, int maxBodyBytes) {
        this.router = router;
        this.writer = writer;
        this.maxBodyBytes = maxBodyBytes;
    }

    /** Routes {@link #key}, as the only key of a new event. */
    void route(ExchangeNode exchange, Slice properties) {
        router.begin();
        exchange.checkNotDeleted();
        router.route(exchange, key, properties);
    }

    /** Stages an event under {@link #key}, for the router's destinations. Returns where its body goes. */
    int stageRouted(ExchangeNode exchange, Slice properties, int bodyLength) {
        IdSet found = router.destinations();
        return writer.stage(
                exchange.origin(),
                router.version(),
                found.ids(),
                found.size(),
                key.bytes(),
                key.length(),
                properties,
                checked(bodyLength));
    }

    /** Routes and stages an event. Returns where its body goes. */
    int stage(ExchangeNode exchange, CharSequence text, Slice properties, int bodyLength) {
        if (text instanceof ResolvedKey resolved) {
            return stageResolved(exchange, resolved, properties, bodyLength);
        }
        key.set(text);
        route(exchange, properties);
        return stageRouted(exchange, properties, bodyLength);
    }

    private int stageResolved(ExchangeNode exchange, ResolvedKey resolved, Slice properties, int bodyLength) {
        byte[] bytes = resolved.bytes;
        long version = resolved.exchange.topologyVersion();
        ResolvedKey.Route route = resolved.route;
        if (route.validAt == version && resolved.exchange.equals(exchange)) {
            int[] ids = route.destinations;
            return writer.stage(
                    exchange.origin(), version, ids, ids.length, bytes, bytes.length, properties, checked(bodyLength));
        }
        key.set(bytes, 0, bytes.length);
        route(exchange, properties);
        if (resolved.exchange.equals(exchange) && !router.readHeaders()) {
            resolved.remember(router.destinations(), router.version());
        }
        return stageRouted(exchange, properties, bodyLength);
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
