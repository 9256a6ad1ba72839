package io.turnout.engine.internal.publish;

import io.turnout.engine.Slice;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.ring.RingWriter;
import io.turnout.engine.internal.route.ExchangeNode;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import io.turnout.engine.spi.ElasticBytes;
import io.turnout.engine.spi.EventFlags;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All but the body of a sender's open draft. It copies what it is given, which the caller may then reuse. */
final class DraftContent {
    private final PaddedKey key = new PaddedKey();
    private final ElasticBytes propertyBytes = new ElasticBytes(0);
    private final Slice properties = new Slice();
    private final EventProperties parsed = new EventProperties();
    private @Nullable PropertiesBuilder replyProperties;
    private @Nullable Slice requestId;
    private @Nullable ExchangeNode exchange;
    /** Null when {@link #key} holds the key. */
    private @Nullable ResolvedKey resolvedKey;

    private boolean hasProperties;
    private boolean correlated;
    private int flags;
    private long suppliedTime;
    private int destinationCount;

    void start(ExchangeNode to, CharSequence text) {
        if (text instanceof ResolvedKey resolved) {
            reset(to, resolved);
        } else {
            key.set(text);
            reset(to, null);
        }
    }

    void start(ExchangeNode to, Slice bytes) {
        key.set(bytes);
        reset(to, null);
    }

    void exchange(ExchangeNode to) {
        if (!to.equals(exchange)) { // storing a reference costs a garbage collector's barrier
            exchange = to;
        }
    }

    void validate(Slice encoded) {
        parsed.wrap(encoded).validate();
    }

    void properties(Slice encoded) {
        properties
                .wrap(propertyBytes.take(encoded.length()), 0, encoded.length())
                .putBytes(0, encoded);
        hasProperties = true;
    }

    void timeNanos(long timeNanos) {
        flags |= EventFlags.SUPPLIED_TIME;
        suppliedTime = timeNanos;
    }

    void privately(boolean isPrivate) {
        flags = isPrivate ? flags | EventFlags.PRIVATE : flags & ~EventFlags.PRIVATE;
    }

    void correlate(Slice correlationId) {
        byte[] bytes = requestId == null ? new byte[PaddedKey.MAX_LENGTH] : requestId.array();
        requestId = Objects.requireNonNullElseGet(requestId, Slice::new)
                .wrap(bytes, 0, correlationId.length())
                .putBytes(0, correlationId);
        correlated = true;
    }

    /** Routes and stages the event, and returns where its body goes. */
    int stage(Staging staging, RingWriter writer, int bodyLength) {
        ExchangeNode to = Objects.requireNonNull(exchange);
        Slice encoded = hasProperties ? properties : Staging.NO_PROPERTIES;
        if (correlated) {
            encoded = withCorrelationId(encoded);
        }
        writer.describe(flags, suppliedTime, 0);
        if (resolvedKey != null) {
            return staging.stage(writer, to, resolvedKey, encoded, bodyLength);
        }
        staging.route(to, key, encoded);
        destinationCount = staging.router.destinations().size();
        return staging.stageRouted(writer, to, key, encoded, bodyLength);
    }

    /** Returns how many destinations the staged event has, unless its key was resolved. */
    int destinationCount() {
        return destinationCount;
    }

    private void reset(ExchangeNode to, @Nullable ResolvedKey resolved) {
        exchange(to);
        resolvedKey = resolved;
        hasProperties = false;
        correlated = false;
        flags = 0;
    }

    private Slice withCorrelationId(Slice encoded) {
        if (replyProperties == null) {
            replyProperties = new PropertiesBuilder();
        }
        return replyProperties
                .from(parsed.wrap(encoded))
                .text(Property.CORRELATION_ID, Objects.requireNonNull(requestId))
                .encoded();
    }
}
