package io.turnout.engine.internal.publish;

import io.turnout.engine.Claim;
import io.turnout.engine.Draft;
import io.turnout.engine.Exchange;
import io.turnout.engine.Publisher;
import io.turnout.engine.Slice;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.ring.RingWriter;
import io.turnout.engine.internal.route.ExchangeNode;
import io.turnout.engine.internal.route.Topology;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.Slices;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thread's event on its way from draft to claim to the ring. Reused. */
final class PendingEvent implements Draft, Claim {
    private enum Step {
        IDLE,
        DRAFTING,
        CLAIMED
    }

    private final Thread thread = Thread.currentThread();
    private final Topology topology;
    private final Staging staging;
    private final RingWriter writer;
    private final Slice claimed = new Slice();
    private final Slice properties = new Slice();
    private final EventProperties validator = new EventProperties();
    private final Slice requestId = Slice.of(new byte[PaddedKey.MAX_LENGTH]);
    private @Nullable PropertiesBuilder replyProperties;

    private Step step = Step.IDLE;
    private @Nullable ExchangeNode exchange;
    /** Null when the key is in the staging area already. */
    private @Nullable ResolvedKey resolvedKey;

    private boolean inBatch;
    private boolean correlated;
    private int flags;
    private long suppliedTime;

    PendingEvent(Topology topology, Staging staging) {
        this.topology = topology;
        this.staging = staging;
        writer = staging.writer;
    }

    /** Marks the draft as a reply, and gives it the request's correlation id. */
    PendingEvent answering(@Nullable Slice correlationId) {
        privately(true);
        if (correlationId != null) {
            correlationId.copyTo(requestId.array(), 0);
            requestId.wrap(requestId.array(), 0, correlationId.length());
            correlated = true;
        }
        return this;
    }

    /** Returns how many destinations the claimed event has, unless its key was resolved. */
    int destinationCount() {
        return staging.router.destinations().size();
    }

    @Override
    public Draft exchange(Exchange other) {
        expect(Step.DRAFTING);
        exchange = topology.own(other);
        return this;
    }

    @Override
    public Draft properties(PropertiesBuilder builder) {
        return useProperties(builder.encoded());
    }

    @Override
    public Draft properties(Slice encoded) {
        validator.wrap(encoded).validate();
        return useProperties(encoded);
    }

    @Override
    public Draft timeNanos(long timeNanos) {
        expect(Step.DRAFTING);
        flags |= EventFlags.SUPPLIED_TIME;
        suppliedTime = timeNanos;
        return this;
    }

    @Override
    public Draft privately(boolean isPrivate) {
        expect(Step.DRAFTING);
        flags = isPrivate ? flags | EventFlags.PRIVATE : flags & ~EventFlags.PRIVATE;
        return this;
    }

    @Override
    public Claim claim(int bodyLength) {
        expect(Step.DRAFTING);
        ExchangeNode to = Objects.requireNonNull(exchange);
        if (correlated) {
            addCorrelationId();
        }
        writer.describe(flags, suppliedTime, 0);
        int bodyAt;
        if (resolvedKey == null) {
            staging.route(to, properties);
            bodyAt = staging.stageRouted(to, properties, bodyLength);
        } else {
            bodyAt = staging.stage(to, resolvedKey, properties, bodyLength);
        }
        claimed.wrap(writer.bytes(), bodyAt, bodyLength);
        step = Step.CLAIMED;
        return this;
    }

    @Override
    public boolean tryPublish(byte[] body) {
        expect(Step.DRAFTING);
        // An open batch goes first, or making room for this event might wait to send it.
        if (!writer.trySend()) {
            return false;
        }
        claim(body.length).body().putBytes(0, body, 0, body.length);
        return tryCommit();
    }

    @Override
    public Slice body() {
        expect(Step.CLAIMED);
        return claimed;
    }

    @Override
    public long commit() {
        expect(Step.CLAIMED);
        cancel();
        writer.commit();
        return inBatch ? Publisher.DEFERRED : writer.send();
    }

    @Override
    public boolean tryCommit() {
        expect(Step.CLAIMED);
        boolean sent = writer.tryCommitAndSend();
        if (sent) {
            cancel();
        }
        return sent;
    }

    PendingEvent start(ExchangeNode to, @Nullable ResolvedKey key, boolean batched) {
        if (!to.equals(exchange)) { // storing a reference costs a garbage collector's barrier
            exchange = to;
        }
        resolvedKey = key;
        inBatch = batched;
        correlated = false;
        flags = 0;
        properties.wrap(properties.array(), 0, 0);
        step = Step.DRAFTING;
        return this;
    }

    private void addCorrelationId() {
        if (replyProperties == null) {
            replyProperties = new PropertiesBuilder();
        }
        properties(replyProperties.from(validator.wrap(properties)).text(Property.CORRELATION_ID, requestId));
    }

    private Draft useProperties(Slice encoded) {
        expect(Step.DRAFTING);
        properties.wrap(Slices.array(encoded), Slices.offset(encoded), encoded.length());
        return this;
    }

    void cancel() {
        if (step != Step.IDLE) {
            step = Step.IDLE;
            claimed.expire();
        }
    }

    private void expect(Step expected) {
        if (step != expected || !thread.equals(Thread.currentThread())) {
            throw new IllegalStateException(
                    "this draft or claim was published, cancelled by a later one, or made by another thread");
        }
    }
}
