package io.turnout.engine.internal.publish;

import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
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
    private final Slice body = new Slice();
    private @Nullable ExchangeNode exchange;

    LoopInlet(Topology topology, Staging staging) {
        this.topology = topology;
        this.staging = staging;
    }

    @Override
    public boolean hasRoom() {
        return staging.writer.hasRoom();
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
        staging.writer.describe(flags, 0, tag);
        int bodyAt = staging.stageRouted(Objects.requireNonNull(exchange), properties, bodyLength);
        return body.wrap(staging.writer.bytes(), bodyAt, bodyLength);
    }

    @Override
    public void commit() {
        staging.writer.commit();
    }

    @Override
    public boolean flush() {
        staging.writer.send();
        return !staging.writer.isSpilling();
    }
}
