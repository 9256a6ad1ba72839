package io.turnout.transport.amqp;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Consumer;
import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Fetched;
import io.turnout.broker.spi.Receiver;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.broker.spi.Session;
import io.turnout.codec.amqp.Arguments;
import io.turnout.codec.amqp.FrameEncoder;
import io.turnout.codec.amqp.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** A channel's outgoing messages: its consumers by tag, and {@code basic.get}. */
final class Consuming {
    private final Map<String, Consumer> consumers = new HashMap<>();
    private final Receiver getter = new Getter();
    private final Session session;
    private final Replies replies;
    private final Capabilities capabilities;
    private final Runnable postpone;

    Consuming(Session session, Replies replies, ChannelContext context) {
        this.session = session;
        this.replies = replies;
        capabilities = context.capabilities();
        postpone = context.postpone();
    }

    void consume(Arguments arguments) {
        String queue = arguments.skipTicket().text();
        String askedTag = arguments.text();
        int bits = arguments.octet();
        boolean noAck = Bits.isSet(bits, 1);
        boolean exclusive = Bits.isSet(bits, 2);
        boolean noWait = Bits.isSet(bits, 3);
        String tag = askedTag.isEmpty() ? "amq.ctag-" + UUID.randomUUID() : askedTag;
        if (consumers.containsKey(tag)) {
            throw new BrokerException(ReplyCode.NOT_ALLOWED, "attempt to reuse consumer tag '" + tag + "'");
        }
        ConsumerOptions options = ConsumerOptions.of(noAck, exclusive, arguments.table());
        consumers.put(tag, session.consume(queue, options, new Subscriber(tag)));
        if (!noWait) {
            replies.start(Method.BASIC_CONSUME_OK).shortString(tag).send();
        }
    }

    void cancel(Arguments arguments) {
        String tag = arguments.text();
        boolean noWait = Bits.isSet(arguments.octet(), 0);
        Consumer consumer = consumers.remove(tag);
        if (consumer != null) {
            consumer.cancel();
        }
        if (!noWait) {
            replies.start(Method.BASIC_CANCEL_OK).shortString(tag).send();
        }
    }

    void get(Arguments arguments) {
        String queue = arguments.skipTicket().text();
        Fetched outcome = session.get(queue, Bits.isSet(arguments.octet(), 0), getter);
        if (outcome == Fetched.EMPTY) {
            replies.start(Method.BASIC_GET_EMPTY).octet(0).send();
        } else if (outcome == Fetched.NOT_YET) {
            postpone.run();
        }
    }

    void qos(Arguments arguments) {
        long size = arguments.uint32();
        int count = arguments.uint16();
        boolean global = Bits.isSet(arguments.octet(), 0);
        if (size != 0) {
            throw new BrokerException(ReplyCode.NOT_IMPLEMENTED, "prefetch_size!=0 (" + size + ")");
        }
        session.setSessionPrefetch(global ? count : 0); // as in RabbitMQ, a limit per consumer lifts the channel's
        if (!global) {
            session.setConsumerPrefetch(count);
            if (capabilities.adjustsRunningConsumers()) {
                consumers.values().forEach(consumer -> consumer.setPrefetch(count));
            }
        }
        replies.send(Method.BASIC_QOS_OK);
    }

    void recover(Method method, Arguments arguments) {
        if (!Bits.isSet(arguments.octet(), 0)) {
            throw new BrokerException(ReplyCode.NOT_IMPLEMENTED, "requeue=false");
        }
        session.recover();
        replies.sendUnless(method == Method.BASIC_RECOVER_ASYNC, Method.BASIC_RECOVER_OK);
    }

    private final class Subscriber implements Receiver {
        private final String tag;
        private final FrameEncoder encoder = replies.encoder();
        private final FrameEncoder.Recipient recipient;

        Subscriber(String tag) {
            this.tag = tag;
            recipient = encoder.recipient(replies.channel(), tag);
        }

        @Override
        public void onDelivery(Delivery delivery) {
            encoder.deliver(
                    recipient,
                    delivery.tag(),
                    delivery.redelivered(),
                    delivery.exchange(),
                    delivery.key(),
                    delivery.properties(),
                    delivery.body());
        }

        @Override
        public String tag() {
            return tag;
        }

        @Override
        public void onCancelled() {
            if (consumers.remove(tag) != null && capabilities.hearsCancel()) {
                replies.start(Method.BASIC_CANCEL).shortString(tag).bit(true).send();
            }
        }
    }

    private final class Getter implements Receiver {
        @Override
        public void onDelivery(Delivery delivery) {
            replies.start(Method.BASIC_GET_OK)
                    .int64(delivery.tag())
                    .bit(delivery.redelivered())
                    .shortString(delivery.exchange())
                    .shortString(delivery.key())
                    .uint32(delivery.remaining())
                    .send(delivery.properties(), delivery.body());
        }

        @Override
        public void onCancelled() {
            // A get is over when its call returns.
        }
    }
}
