package io.turnout.bus.rmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.ShutdownSignalException;
import io.turnout.bus.BusException;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.spi.Inbox;
import java.io.IOException;
import java.util.function.Consumer;

/** One subscription's consumer, which the connection's reading thread calls. */
final class RmqReading extends DefaultConsumer {
    private final Source source;
    private final Inbox<Message> inbox;
    private final Consumer<Throwable> onLost;

    /** A private queue ends with its subscriber, so it needs acknowledgements only to keep messages coming. */
    private final int acknowledgeEvery;

    private long acknowledged;

    RmqReading(Channel channel, Source source, Inbox<Message> inbox, int prefetch, Consumer<Throwable> onLost) {
        super(channel);
        this.source = source;
        this.inbox = inbox;
        this.onLost = onLost;
        acknowledgeEvery = source.kind() == Source.Kind.SHARED ? 1 : prefetch / 4;
    }

    @Override
    public void handleDelivery(String consumer, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
        long tag = envelope.getDeliveryTag();
        Destination destination = new Destination(envelope.getExchange(), envelope.getRoutingKey());
        try {
            inbox.put(new Message(destination, RmqProperties.unwrap(properties), body), last -> acknowledge(tag, last));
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
            onLost.accept(new BusException(Refusals.reason(signal), signal));
        }
    }

    private void acknowledge(long tag, boolean last) {
        try {
            if (last && tag - acknowledged >= acknowledgeEvery && getChannel().isOpen()) {
                getChannel().basicAck(tag, true);
                acknowledged = tag;
            }
        } catch (IOException | ShutdownSignalException e) {
            onLost.accept(e);
        }
    }
}
