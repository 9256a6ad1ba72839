package io.turnout.bus.rmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.Subscription;
import io.turnout.bus.internal.link.GracefulClose;
import io.turnout.bus.spi.Inbox;
import io.turnout.bus.spi.Link;
import io.turnout.bus.spi.Threads;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** An AMQP connection, with a channel to publish on and one for each subscription. */
final class RmqLink implements Link<Source, Message> {
    private static final Duration REBIND = Duration.ofSeconds(5);

    final RmqChannels channels;

    private final Connection connection;
    private final Socket socket;
    private final BusSettings settings;
    private final Consumer<Throwable> onLost;
    private final RmqSender sender;

    RmqLink(Connection connection, Socket socket, BusSettings settings, Consumer<Throwable> onLost) throws IOException {
        this.connection = connection;
        this.socket = socket;
        this.settings = settings;
        this.onLost = onLost;
        channels = new RmqChannels(connection, onLost);
        try {
            sender = new RmqSender(channels, settings, onLost);
        } catch (IOException e) {
            connection.abort();
            throw e;
        }
    }

    @Override
    public void send(Message message) throws IOException {
        channels.prepare(message.destination());
        sender.publish(message, null);
    }

    @Override
    public CompletableFuture<Void> sendConfirmed(Message message) throws IOException {
        channels.prepare(message.destination());
        CompletableFuture<Void> confirm = new CompletableFuture<>();
        sender.publish(message, confirm);
        return confirm;
    }

    @Override
    public Subscription subscribe(Source source, Inbox<Message> inbox) throws IOException {
        boolean shared = source.kind() == Source.Kind.SHARED;
        Refusals.requireShort(source.pattern());
        Refusals.requireShort(source.queue());
        if (shared) {
            channels.ensureQueue(source.queue(), source.arguments());
        }
        Channel channel = channels.open();
        try {
            String queue = shared
                    ? source.queue()
                    : channel.queueDeclare(source.queue(), false, true, true, new HashMap<>(source.arguments()))
                            .getQueue();
            if (source.isBound()) {
                channel.queueBind(queue, source.exchange(), source.pattern());
            }
            channel.basicQos(settings.receiveBuffer());
            channel.basicConsume(
                    queue,
                    false,
                    "",
                    false,
                    !shared,
                    null,
                    new RmqReading(channel, source, inbox, settings.receiveBuffer(), onLost));
        } catch (IOException | ShutdownSignalException e) {
            channels.abort(channel);
            throw new IOException(Refusals.reason(e), e);
        }
        if (shared && source.isBound()) {
            Future<?> rebinding = Threads.every(REBIND, () -> bindAgain(channel, source));
            channel.addShutdownListener(signal -> rebinding.cancel(false));
        }
        return () -> channels.abort(channel);
    }

    /** A binding goes with its exchange, and no consumer is told. While that is missing, this closes the channel. */
    private void bindAgain(Channel channel, Source source) {
        try {
            channel.queueBindNoWait(source.queue(), source.exchange(), source.pattern(), null);
        } catch (IOException e) {
            onLost.accept(e);
        } catch (ShutdownSignalException closed) {
            // The consumer reports that.
        }
    }

    @Override
    public boolean vouchesForSenders() {
        return true;
    }

    @Override
    public void close() {
        GracefulClose.sayThenClose(connection::abort, socket, settings);
    }
}
