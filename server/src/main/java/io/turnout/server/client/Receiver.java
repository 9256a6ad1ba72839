package io.turnout.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.ShutdownSignalException;
import io.turnout.engine.Event;
import io.turnout.engine.spi.EventView;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Takes the messages that match a key from a broker, through a queue that goes when this does. */
public final class Receiver implements AutoCloseable {
    private static final int PREFETCH = 1000;
    private static final int CLOSE_TIMEOUT_MILLIS = 5_000;
    /** A content header's class, weight and body size. */
    private static final int BEFORE_PROPERTIES = 12;

    private final RemoteBroker broker;
    private final Connection connection;
    private final Channel channel;
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();

    /** A delivery, a failure, or with neither the end. */
    private record Arrival(
            @Nullable Delivery delivery, @Nullable Exception failure, Instant time) {}

    /** Connects and binds. Every message published after this returns is seen. */
    public Receiver(RemoteBroker broker, String exchange, String key) throws IOException {
        this.broker = broker;
        connection = broker.connect("turnout listener");
        try {
            channel = connection.createChannel();
            String queue = channel.queueDeclare().getQueue();
            channel.queueBind(queue, exchange, key);
            channel.basicQos(PREFETCH); // a slow reader's backlog stays with the broker
            channel.basicConsume(
                    queue,
                    false,
                    (tag, delivery) -> arrive(delivery, null),
                    tag -> arrive(null, new IOException("the queue was deleted")),
                    (tag, shutdown) -> arrive(null, shutdown));
        } catch (IOException | ShutdownSignalException e) {
            connection.abort(CLOSE_TIMEOUT_MILLIS);
            throw Refusals.explain("cannot listen on " + broker, e);
        }
    }

    /** Waits for a message, numbered from 1 and timed by its arrival. Returns null after {@link #stop}. */
    public @Nullable Event next() throws IOException, InterruptedException {
        Arrival arrival = arrivals.take();
        if (arrival.failure() != null) {
            throw Refusals.explain("lost " + broker, arrival.failure());
        }
        Delivery delivery = arrival.delivery();
        if (delivery == null) {
            return null;
        }
        long number = delivery.getEnvelope().getDeliveryTag();
        if (number % (PREFETCH / 4) == 0) {
            acknowledge(number);
        }
        return toEvent(delivery, ChronoUnit.NANOS.between(Instant.EPOCH, arrival.time()));
    }

    /** Makes {@link #next} end, after the messages that have already arrived. Safe for any thread. */
    public void stop() {
        arrive(null, null);
    }

    @Override
    public void close() {
        connection.abort(CLOSE_TIMEOUT_MILLIS);
    }

    private void acknowledge(long upTo) {
        try {
            channel.basicAck(upTo, true);
        } catch (IOException | ShutdownSignalException e) {
            arrive(null, e); // the messages that have already arrived come first
        }
    }

    private void arrive(@Nullable Delivery delivery, @Nullable Exception failure) {
        arrivals.add(new Arrival(delivery, failure, Instant.now()));
    }

    private Event toEvent(Delivery delivery, long timeNanos) throws IOException {
        byte[] key = delivery.getEnvelope().getRoutingKey().getBytes(UTF_8);
        byte[] header = delivery.getProperties().toFrame(0, 0).getPayload();
        byte[] body = delivery.getBody();
        int bodyAt = key.length + header.length;
        byte[] all = ByteBuffer.allocate(bodyAt + body.length)
                .put(key)
                .put(header)
                .put(body)
                .array();
        EventView event = new EventView();
        event.wrap(
                all,
                0,
                key.length,
                key.length + BEFORE_PROPERTIES,
                header.length - BEFORE_PROPERTIES,
                bodyAt,
                body.length);
        event.stamp(delivery.getEnvelope().getDeliveryTag(), timeNanos, timeNanos, 0);
        event.source(broker.virtualHost(), delivery.getEnvelope().getExchange());
        event.endOfBatch(arrivals.isEmpty());
        return event;
    }
}
