package io.turnout.benchmarks.load;

import static io.turnout.benchmarks.load.AmqpFrames.MAX_FRAME;
import static io.turnout.benchmarks.load.AmqpFrames.TX_COMMIT;
import static io.turnout.benchmarks.load.AmqpFrames.TX_SELECT;
import static io.turnout.benchmarks.load.AmqpFrames.method;
import static io.turnout.benchmarks.load.AmqpFrames.onChannel;

import io.turnout.benchmarks.load.Load.Mode;
import java.io.IOException;
import java.util.Map;

/** An AMQP client with a durable queue, which gives a broker one very large command at a time. */
public final class HeavyClient implements AutoCloseable {
    private static final Load LOAD = Load.PLAIN.withMode(Mode.DURABLE);
    private static final int REQUESTS_AT_ONCE = 1000;

    private final Pump pump = new Pump();
    private final Link link;

    /** Connects, and declares its queue. */
    public HeavyClient(Address address) throws IOException {
        try {
            link = address.connect(pump, LOAD);
            link.call(AmqpFrames.declareQueue(link.name, true, Map.of()));
        } catch (IOException | RuntimeException e) {
            pump.close();
            throw e;
        }
    }

    /** Sends so many persistent messages in a transaction, and waits for the answer to its commit. */
    public void commit(int messages) throws IOException {
        link.call(onChannel(method(TX_SELECT)));
        Bytes properties = new AmqpTopology(LOAD).properties(0);
        byte[] message = AmqpFrames.publish("", link.name, properties, Bytes.of("x".repeat(LOAD.size())), MAX_FRAME)
                .toArray();
        for (int i = 0; i < messages; i++) {
            link.send(message);
            if (link.socket.unsent() >= Link.WRITE_CHUNK) {
                pump.turn(false);
                pump.await(() -> link.socket.unsent() == 0);
            }
        }
        link.call(onChannel(method(TX_COMMIT)));
    }

    /** Declares a durable topic exchange with so many bindings to the queue. */
    public void declareExchange(int bindings) throws IOException {
        link.call(AmqpFrames.declareTopicExchange(link.name));
        for (int number = 0; number < bindings; number++) {
            link.request(AmqpFrames.bind(link.name, link.name, Link.idlePattern(number), Map.of()));
            if (number % REQUESTS_AT_ONCE == 0) {
                link.awaitReplies();
            }
        }
        link.awaitReplies();
    }

    /** Deletes that exchange, and waits for the answer. */
    public void deleteExchange() throws IOException {
        link.call(AmqpFrames.deleteExchange(link.name));
    }

    @Override
    public void close() throws IOException {
        pump.close();
    }
}
