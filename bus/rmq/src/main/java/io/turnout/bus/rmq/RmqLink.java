package io.turnout.bus.rmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.ShutdownSignalException;
import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.Subscription;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Inbox;
import io.turnout.bus.spi.Link;
import io.turnout.bus.spi.Threads;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An AMQP connection, with a channel to publish on and one for each subscription. */
final class RmqLink implements Link<Source, Message> {
    private static final int MAX_NAME_BYTES = 255;
    private static final int MAX_REMEMBERED = 10_000;

    private final Connection connection;
    private final Socket socket;
    private final BusSettings settings;
    private final Consumer<Throwable> onLost;
    private final RmqSender sender;
    private final Set<String> knownExchanges = ConcurrentHashMap.newKeySet();
    private final Set<String> knownQueues = ConcurrentHashMap.newKeySet();

    RmqLink(Connection connection, Socket socket, BusSettings settings, Consumer<Throwable> onLost) throws IOException {
        this.connection = connection;
        this.socket = socket;
        this.settings = settings;
        this.onLost = onLost;
        try {
            sender = new RmqSender(this::openChannel, onLost);
        } catch (IOException e) {
            connection.abort();
            throw e;
        }
    }

    @Override
    public void send(Message message) throws IOException {
        prepare(message.destination());
        sender.publish(message, null);
    }

    @Override
    public CompletableFuture<Void> sendConfirmed(Message message) throws IOException {
        prepare(message.destination());
        CompletableFuture<Void> confirm = new CompletableFuture<>();
        sender.publish(message, confirm);
        return confirm;
    }

    @Override
    public Subscription subscribe(Source source, Inbox<Message> inbox) throws IOException {
        boolean shared = source.kind() == Source.Kind.SHARED;
        requireShort(source.pattern());
        requireShort(source.queue());
        if (shared && source.arguments().isEmpty()) {
            ensureQueue(source.queue()); // one that exists is taken with whatever arguments it has
        }
        Channel channel = openChannel();
        try {
            String queue = shared && source.arguments().isEmpty()
                    ? source.queue()
                    : channel.queueDeclare(source.queue(), shared, !shared, !shared, new HashMap<>(source.arguments()))
                            .getQueue();
            if (source.isBound()) {
                channel.queueBind(queue, source.exchange(), source.pattern());
            }
            channel.basicQos(settings.receiveBuffer());
            channel.basicConsume(queue, false, "", false, !shared, null, new Reading(channel, source, inbox));
        } catch (IOException | ShutdownSignalException e) {
            abort(channel);
            throw new IOException(reason(e), e);
        }
        return () -> abort(channel);
    }

    @Override
    public boolean vouchesForSenders() {
        return true;
    }

    @Override
    public void close() {
        // On another thread, since a broker that has stopped reading would hold this one for ever.
        try (socket) {
            Failures.await(CompletableFuture.runAsync(connection::abort, Threads.POOL), "close-ok", settings.timeout());
        } catch (IOException | BusException e) {
            settings.report(Failures.of(settings + " did not take leave in good order", e));
        }
    }

    void ensureExchange(String name, String type, Map<String, Object> arguments) throws IOException {
        if (attempt(channel -> channel.exchangeDeclarePassive(name)) != null) {
            require(attempt(channel -> channel.exchangeDeclare(name, type, true, false, arguments)));
        }
    }

    /** Returns the broker's own words for a failure, where it gave any. */
    static String reason(Throwable failure) {
        AMQP.Channel.Close refusal = refusal(failure);
        if (refusal != null) {
            return refusal.getReplyText();
        }
        if (failure instanceof ShutdownSignalException signal && signal.getCause() != null) {
            return signal.getCause() instanceof EOFException
                    ? "the broker closed the connection"
                    : Failures.describe(signal.getCause());
        }
        return Failures.describe(failure);
    }

    static void requireShort(String name) {
        if (name.length() > MAX_NAME_BYTES / 3 && name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new BusException("AMQP takes keys and names of up to " + MAX_NAME_BYTES + " bytes, unlike " + name);
        }
    }

    /** Creates a queue that is missing, and refuses a missing exchange, which would close the channel later. */
    private void prepare(Destination to) throws IOException {
        if (to.isQueue()) {
            if (!knownQueues.contains(to.key()) && !to.isReplyQueue()) {
                requireShort(to.key());
                ensureQueue(to.key());
                if (knownQueues.size() >= MAX_REMEMBERED) {
                    knownQueues.clear();
                }
                knownQueues.add(to.key());
            }
        } else if (!knownExchanges.contains(to.exchange())) {
            requireShort(to.exchange());
            AMQP.Channel.Close refusal = attempt(channel -> channel.exchangeDeclarePassive(to.exchange()));
            if (refusal != null && refusal.getReplyCode() == AMQP.NOT_FOUND) {
                require(refusal);
            }
            knownExchanges.add(to.exchange());
        }
    }

    private void ensureQueue(String name) throws IOException {
        AMQP.Channel.Close refusal = attempt(channel -> channel.queueDeclarePassive(name));
        if (refusal != null && refusal.getReplyCode() == AMQP.NOT_FOUND) {
            require(attempt(channel -> channel.queueDeclare(name, true, false, false, null)));
        }
    }

    /** Runs a step on a channel of its own, and returns the broker's refusal, if any. */
    private AMQP.Channel.@Nullable Close attempt(Step step) throws IOException {
        Channel channel = openChannel();
        try {
            step.run(channel);
            return null;
        } catch (IOException | ShutdownSignalException e) {
            AMQP.Channel.Close refusal = refusal(e);
            if (refusal == null) {
                throw new IOException(reason(e), e);
            }
            return refusal;
        } finally {
            abort(channel);
        }
    }

    private Channel openChannel() throws IOException {
        try {
            return connection.openChannel().orElseThrow(() -> new BusException("the broker allows no more channels"));
        } catch (ShutdownSignalException e) {
            throw new IOException(reason(e), e);
        }
    }

    private void abort(Channel channel) {
        try {
            channel.abort();
        } catch (IOException e) {
            onLost.accept(e);
        }
    }

    private static void require(AMQP.Channel.@Nullable Close refusal) {
        if (refusal != null) {
            throw new BusException(refusal.getReplyText());
        }
    }

    private static AMQP.Channel.@Nullable Close refusal(Throwable failure) {
        Throwable signal = failure instanceof IOException ? failure.getCause() : failure;
        return signal instanceof ShutdownSignalException shutdown
                        && shutdown.getReason() instanceof AMQP.Channel.Close close
                ? close
                : null;
    }

    private interface Step {
        void run(Channel channel) throws IOException;
    }

    /** One subscription's consumer, which the connection's reading thread calls. */
    private final class Reading extends DefaultConsumer {
        private final Source source;
        private final Inbox<Message> inbox;

        /** A private queue ends with its subscriber, so it needs acknowledgements only to keep messages coming. */
        private final int acknowledgeEvery;

        private long acknowledged;

        Reading(Channel channel, Source source, Inbox<Message> inbox) {
            super(channel);
            this.source = source;
            this.inbox = inbox;
            acknowledgeEvery = source.kind() == Source.Kind.SHARED ? 1 : settings.receiveBuffer() / 4;
        }

        @Override
        public void handleDelivery(String consumer, Envelope envelope, AMQP.BasicProperties properties, byte[] body)
                throws IOException {
            long tag = envelope.getDeliveryTag();
            Destination destination = new Destination(envelope.getExchange(), envelope.getRoutingKey());
            try {
                inbox.put(
                        new Message(destination, RmqProperties.encode(properties), body),
                        last -> acknowledge(tag, last));
            } catch (InterruptedException e) {
                onLost.accept(e);
            }
        }

        @Override
        public void handleCancel(String consumer) {
            onLost.accept(new BusException("the broker ended the subscription to " + source));
        }

        @Override
        public void handleShutdownSignal(String consumer, ShutdownSignalException signal) {
            if (!signal.isInitiatedByApplication()) {
                onLost.accept(new BusException(reason(signal), signal));
            }
        }

        private void acknowledge(long tag, boolean last) {
            try {
                if (last
                        && tag - acknowledged >= acknowledgeEvery
                        && getChannel().isOpen()) {
                    getChannel().basicAck(tag, true);
                    acknowledged = tag;
                }
            } catch (IOException | ShutdownSignalException e) {
                onLost.accept(e);
            }
        }
    }
}
