package io.turnout.engine.internal.publish;

import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
import io.turnout.engine.internal.ring.RingWriter;
import io.turnout.engine.internal.route.ExchangeNode;
import io.turnout.engine.internal.route.Topology;
import io.turnout.engine.spi.Destination;
import io.turnout.engine.spi.Inlet;
import io.turnout.engine.spi.RingReader;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Publishes for an event loop, which spills where another thread would wait. */
final class LoopInlet implements Inlet {
    private final Topology topology;
    private final Staging staging;
    private final RingWriter writer;
    private final Slice body = new Slice();
    private @Nullable ExchangeNode exchange;

    LoopInlet(Topology topology, Staging staging, RingWriter writer) {
        this.topology = topology;
        this.staging = staging;
        this.writer = writer;
    }

    @Override
    public boolean hasRoom() {
        return writer.hasRoom();
    }

    @Override
    public void begin(Exchange to, Slice key) {
        if (!to.equals(exchange)) {
            exchange = topology.own(to);
        }
        staging.key.set(key);
        staging.router.begin();
    }

    @Override
    public int route(Slice properties) {
        staging.router.route(Objects.requireNonNull(exchange), staging.key, properties);
        return staging.router.destinations().size();
    }

    @Override
    public int route(Slice key, Slice properties) {
        staging.router.route(Objects.requireNonNull(exchange), key, properties);
        return staging.router.destinations().size();
    }

    @Override
    public void routeTo(Destination destination) {
        staging.router.add(destination);
    }

    @Override
    public @Nullable Object attachment(int index, RingReader reader) {
        return staging.router.attachment(index, reader);
    }

    @Override
    public long routingVersion() {
        return topology.version();
    }

    @Override
    public Slice claim(Slice properties, int bodyLength, int flags, long tag) {
        writer.describe(flags, 0, tag);
        int bodyAt = staging.stageRouted(writer, Objects.requireNonNull(exchange), staging.key, properties, bodyLength);
        return body.wrap(writer.bytes(), bodyAt, bodyLength);
    }

    @Override
    public void commit() {
        writer.commit();
    }

    @Override
    public long trySend() {
        return writer.hasRoom() && writer.tryCommitAndSend() ? writer.lastTriedSequence() : NO_ROOM;
    }

    @Override
    public boolean hasFreeSlot() {
        return writer.hasFreeSlot();
    }

    @Override
    public boolean flush() {
        writer.send();
        return !writer.isSpilling();
    }
}
