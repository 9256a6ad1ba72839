package io.turnout.benchmarks.matching;

import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.Destination;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.Inlet;
import io.turnout.engine.spi.RingReader;
import java.util.Map;

/** Matches as Turnout's listeners do for each message. */
final class TurnoutTable implements TopicTable {
    private final Engine engine = Engine.start();
    private final Exchange exchange = engine.exchange("amq.topic");
    private final RingReader reader = EngineAccess.of(engine).openReader("benchmark", () -> {});
    private final Inlet inlet = EngineAccess.of(engine).openInlet();
    private final Slice key = new Slice();
    private final Slice noProperties = new Slice();

    @Override
    public Runnable bind(String pattern) {
        Destination destination = reader.newDestination(pattern, pattern, false);
        destination.bind(exchange, pattern, Map.of());
        return destination::close;
    }

    @Override
    public int match(byte[] bytes, int offset, int length) {
        inlet.begin(exchange, key.wrap(bytes, offset, length));
        return inlet.route(noProperties);
    }

    @Override
    public void close() {
        engine.close();
    }
}
