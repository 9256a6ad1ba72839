package io.turnout.server.client;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import io.turnout.bus.rmq.spi.EncodedProperties;
import io.turnout.engine.Slice;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Publishes to a broker with confirms. One thread uses it. */
public final class Sender implements AutoCloseable {
    private static final int MAX_UNCONFIRMED = 10_000;
    private static final int CLOSE_TIMEOUT_MILLIS = 5_000;

    private final RemoteBroker broker;
    private final Connection connection;
    private final Channel channel;
    private final AtomicLong unrouted = new AtomicLong();
    private int unconfirmed;

    /** Connects. {@code notices} hears when the broker holds publishers back. */
    public Sender(RemoteBroker broker, Consumer<String> notices) throws IOException {
        this.broker = broker;
        connection = broker.connect("turnout publisher");
        connection.addBlockedListener(
                reason -> notices.accept(broker + " is holding publishers back: " + reason),
                () -> notices.accept(broker + " accepts messages again"));
        channel = connection.createChannel();
        channel.confirmSelect();
        channel.addReturnListener(returned -> unrouted.incrementAndGet());
    }

    /**
     * Publishes one message, with exactly these encoded properties.
     *
     * @param mandatory whether to count it in {@link #unrouted} if no queue takes it
     */
    public void send(String exchange, String key, Slice properties, byte[] body, boolean mandatory)
            throws IOException, InterruptedException {
        try {
            channel.basicPublish(exchange, key, mandatory, new EncodedProperties(properties), body);
        } catch (IOException | ShutdownSignalException e) {
            throw Refusals.explain("cannot publish to " + broker, e);
        }
        if (++unconfirmed == MAX_UNCONFIRMED) {
            awaitConfirms();
        }
    }

    /** Waits until the broker has taken charge of all that was sent. */
    public void awaitConfirms() throws IOException, InterruptedException {
        try {
            if (!channel.waitForConfirms()) {
                throw new IOException(broker + " rejected a message; a queue may be full");
            }
            unconfirmed = 0;
        } catch (ShutdownSignalException e) {
            throw Refusals.explain("cannot publish to " + broker, e);
        }
    }

    /** Returns how many of the confirmed, mandatory messages no queue took. */
    public long unrouted() {
        return unrouted.get();
    }

    @Override
    public void close() {
        connection.abort(CLOSE_TIMEOUT_MILLIS);
    }
}
