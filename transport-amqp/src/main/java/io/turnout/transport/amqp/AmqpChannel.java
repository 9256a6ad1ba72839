package io.turnout.transport.amqp;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.Span;
import io.turnout.codec.amqp.Arguments;
import io.turnout.codec.amqp.FrameException;
import io.turnout.codec.amqp.FrameException.Code;
import io.turnout.codec.amqp.Method;
import io.turnout.engine.Slice;
import org.jspecify.annotations.Nullable;

/** One channel: it hands each method to the part that serves it, and closes on an error that spares the connection. */
final class AmqpChannel {
    private enum State {
        OPEN,
        /** The server has sent its close, and drops everything until the answer. */
        CLOSING,
        CLOSED
    }

    private final Replies replies;
    private final Session session;
    private final Publishing publishing;
    private final Consuming consuming;
    private final Declaring declaring;
    private State state = State.OPEN;

    AmqpChannel(ChannelContext context, Replies replies) {
        this.replies = replies;
        Outcomes outcomes = new Outcomes(replies, refusal -> fail(refusal, Method.TX_COMMIT));
        session = context.client().openSession(outcomes);
        session.enforceAckTimeouts(true, timeout -> fail(timeout, null));
        publishing = new Publishing(session, replies, outcomes, context);
        consuming = new Consuming(session, replies, context);
        declaring = new Declaring(session.topology(), replies);
    }

    boolean isClosed() {
        return state == State.CLOSED;
    }

    void onMethod(Method method, Arguments arguments) {
        if (state != State.OPEN) {
            onMethodWhileClosing(method);
            return;
        }
        try {
            if (method == Method.BASIC_PUBLISH) {
                publishing.onPublish(arguments);
            } else {
                publishing.requireIdle();
                serve(method, arguments);
            }
        } catch (BrokerException e) {
            fail(e, method);
        }
    }

    void onContentHeader(long bodySize, Slice properties) {
        try {
            if (state == State.OPEN) {
                publishing.onContentHeader(bodySize, properties);
            }
        } catch (BrokerException e) {
            fail(e, Method.BASIC_PUBLISH);
        }
    }

    void onContentBody(Slice fragment) {
        try {
            if (state == State.OPEN) {
                publishing.onContentBody(fragment);
            }
        } catch (BrokerException e) {
            fail(e, Method.BASIC_PUBLISH);
        }
    }

    void release() {
        publishing.forget();
    }

    private void serve(Method method, Arguments arguments) {
        switch (method) {
            case BASIC_ACK -> publishing.traffic().ack(arguments.int64(), span(arguments.octet()));
            case BASIC_NACK -> nack(arguments.int64(), arguments.octet());
            case BASIC_REJECT ->
                publishing.traffic().reject(arguments.int64(), Span.ONE, Bits.isSet(arguments.octet(), 0));
            case BASIC_GET -> consuming.get(arguments);
            case BASIC_CONSUME -> consuming.consume(arguments);
            case BASIC_CANCEL -> consuming.cancel(arguments);
            case BASIC_CANCEL_OK -> {} // some clients answer the server's cancel, though it asks for no answer
            case BASIC_QOS -> consuming.qos(arguments);
            case BASIC_RECOVER, BASIC_RECOVER_ASYNC -> consuming.recover(method, arguments);
            case CONFIRM_SELECT -> publishing.selectConfirms(arguments);
            case TX_SELECT -> publishing.selectTransactions();
            case TX_COMMIT -> publishing.commit();
            case TX_ROLLBACK -> publishing.rollback();
            case EXCHANGE_DECLARE -> declaring.declareExchange(arguments);
            case EXCHANGE_DELETE -> declaring.deleteExchange(arguments);
            case EXCHANGE_BIND, EXCHANGE_UNBIND, QUEUE_BIND, QUEUE_UNBIND -> declaring.changeBinding(method, arguments);
            case QUEUE_DECLARE -> declaring.declareQueue(arguments);
            case QUEUE_PURGE -> declaring.purgeQueue(arguments);
            case QUEUE_DELETE -> declaring.deleteQueue(arguments);
            case ACCESS_REQUEST ->
                replies.start(Method.ACCESS_REQUEST_OK).uint16(1).send();
            case CHANNEL_FLOW -> flow(Bits.isSet(arguments.octet(), 0));
            case CHANNEL_CLOSE -> acceptClose();
            case CHANNEL_OPEN -> throw new FrameException(Code.CHANNEL_ERROR, "the channel is already open");
            default -> throw new FrameException(Code.COMMAND_INVALID, method + " is out of place on an open channel");
        }
    }

    private void nack(long tag, int bits) {
        publishing.traffic().reject(tag, span(bits), Bits.isSet(bits, 1));
    }

    private static Span span(int bits) {
        return Bits.isSet(bits, 0) ? Span.SESSION : Span.ONE;
    }

    private void flow(boolean active) {
        if (!active) {
            throw new BrokerException(ReplyCode.NOT_IMPLEMENTED, "active=false");
        }
        replies.start(Method.CHANNEL_FLOW_OK).bit(true).send();
    }

    private void acceptClose() {
        session.close();
        state = State.CLOSED;
        replies.send(Method.CHANNEL_CLOSE_OK);
    }

    private void onMethodWhileClosing(Method method) {
        if (method == Method.CHANNEL_CLOSE) {
            replies.send(Method.CHANNEL_CLOSE_OK);
        }
        if (method == Method.CHANNEL_CLOSE || method == Method.CHANNEL_CLOSE_OK) {
            state = State.CLOSED;
        }
    }

    private void fail(BrokerException refusal, @Nullable Method cause) {
        if (refusal.code().closesConnection()) {
            throw refusal;
        }
        if (state == State.OPEN) {
            state = State.CLOSING;
            session.close();
            release();
            String text = String.valueOf(refusal.getMessage());
            Replies.close(replies.encoder(), replies.channel(), refusal.code().number(), text, cause);
        }
    }
}
