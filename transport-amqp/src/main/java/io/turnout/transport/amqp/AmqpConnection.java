package io.turnout.transport.amqp;

import static io.turnout.broker.spi.ReplyCode.CONNECTION_FORCED;

import io.netty.buffer.ByteBuf;
import io.turnout.broker.PeerText;
import io.turnout.broker.User;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Login;
import io.turnout.codec.amqp.Arguments;
import io.turnout.codec.amqp.FrameDecoder;
import io.turnout.codec.amqp.FrameEncoder;
import io.turnout.codec.amqp.FrameException;
import io.turnout.codec.amqp.FrameException.Code;
import io.turnout.codec.amqp.FrameHandler;
import io.turnout.codec.amqp.Frames;
import io.turnout.codec.amqp.Method;
import io.turnout.engine.Slice;
import io.turnout.transport.common.connection.Connection;
import java.lang.System.Logger.Level;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One socket's life: it runs the handshake, hands frames to their channels, and ends the connection on a fault. */
final class AmqpConnection extends Connection implements FrameHandler {
    private static final System.Logger LOG = System.getLogger(Amqp.class.getName());

    /** {@code AMQP}, 1, 1, 0, 9, which some 0-9-1 clients still send. */
    private static final long OLDER_PROTOCOL_HEADER = 0x414D5150_01010009L;

    private static final long GOODBYE_MILLIS = 3_000;

    private enum State {
        AWAITING_HEADER,
        RUNNING,
        /** The server has sent its close, and heeds only the answer. */
        CLOSING,
        /** Input is dropped: the connection is over, or its frames can no longer be told apart. */
        DEAF
    }

    private final FrameDecoder decoder = new FrameDecoder(this);
    private final FrameEncoder encoder = new FrameEncoder(this::out);
    private final Handshake handshake = new Handshake(this, encoder);
    private State state = State.AWAITING_HEADER;
    private Capabilities capabilities = Capabilities.NONE;
    private @Nullable Channels channels;
    private @Nullable BodyBudget budget;

    @Override
    protected void decode(ByteBuf in) {
        if (state == State.AWAITING_HEADER) {
            if (in.readableBytes() < Long.BYTES) {
                return;
            }
            onProtocolHeader(in.readLong());
        }
        if (state != State.DEAF) {
            try {
                decoder.decode(in);
            } catch (FrameException e) {
                fail(e, null);
                state = State.DEAF;
            }
        }
        if (state == State.DEAF) {
            in.skipBytes(in.readableBytes());
        }
    }

    @Override
    public void onMethod(int channel, Method method, Arguments arguments) {
        try {
            if (channels == null ? isLoggingIn() : mustWait()) {
                decoder.postpone();
                return;
            }
            if (method != Method.BASIC_PUBLISH && channels != null && isRequest(method)) {
                broker().catchUp();
            }
            if (channel == 0) {
                onConnectionMethod(method, arguments);
            } else if (state == State.RUNNING && method == Method.BASIC_GET && isBackedUp()) {
                postpone(); // one read can hold thousands of gets, each for the largest body
            } else if (state == State.RUNNING) {
                channels().onMethod(channel, method, arguments);
            }
        } catch (FrameException | BrokerException e) {
            fail(e, method);
        }
    }

    @Override
    public void onContentHeader(int channel, long bodySize, Slice properties) {
        try {
            if (state == State.RUNNING) {
                channels().forContent(channel).onContentHeader(bodySize, properties);
            }
        } catch (FrameException | BrokerException e) {
            fail(e, Method.BASIC_PUBLISH);
        }
    }

    @Override
    public void onContentBody(int channel, Slice fragment) {
        try {
            if (state == State.RUNNING) {
                channels().forContent(channel).onContentBody(fragment);
            }
        } catch (FrameException | BrokerException e) {
            fail(e, Method.BASIC_PUBLISH);
        }
    }

    @Override
    public void onHeartbeat(int channel) {
        if (channel != 0) {
            fail(new FrameException(Code.UNEXPECTED_FRAME, "a heartbeat came on channel " + channel + ", not 0"), null);
        }
    }

    void logIn(Login login, Consumer<User> admitted) {
        logIn(login, admitted, refusal -> refuse(refusal, Method.CONNECTION_START_OK));
    }

    /** Clients give up after about two silent intervals, and so does the server; it beats twice in each. */
    void tune(int maxFrameBytes, int heartbeatSeconds) {
        decoder.setMaxFrameBytes(maxFrameBytes);
        encoder.setMaxFrameBytes(maxFrameBytes);
        startHeartbeats(heartbeatSeconds * 500L, heartbeatSeconds * 2_000L);
    }

    void enter(User user, String virtualHost, Capabilities ofClient, int maxChannel) {
        capabilities = ofClient;
        budget = new BodyBudget(broker().maxBodyBytes());
        ChannelContext context =
                new ChannelContext(open(user, virtualHost), encoder, ofClient, budget, allocator(), this::postpone);
        channels = new Channels(context, maxChannel);
        identify("AMQP 0-9-1", ofClient.description());
    }

    @Override
    protected long unfinishedBytes() {
        return budget == null ? 0 : budget.bufferBytes;
    }

    @Override
    protected long heapBytes() {
        return channels == null ? 0 : channels.heapBytes();
    }

    @Override
    protected void writeHeartbeat() {
        encoder.sendHeartbeat();
    }

    @Override
    protected void onBlocked(String reason) {
        if (capabilities.hearsBlocked() && state == State.RUNNING) {
            encoder.method(0, Method.CONNECTION_BLOCKED).replyText(reason).send();
        }
    }

    @Override
    protected void onUnblocked() {
        if (capabilities.hearsBlocked() && state == State.RUNNING) {
            encoder.method(0, Method.CONNECTION_UNBLOCKED).send();
        }
    }

    @Override
    protected void onEvicted(String reason) {
        if (state == State.RUNNING) {
            state = State.CLOSING;
            Replies.close(encoder, 0, CONNECTION_FORCED.number(), CONNECTION_FORCED + " - " + reason, null);
        }
    }

    @Override
    protected void onClosed() {
        state = State.DEAF;
        if (channels != null) {
            channels.release();
        }
    }

    private static boolean isRequest(Method method) {
        return method != Method.BASIC_ACK
                && method != Method.BASIC_NACK
                && method != Method.BASIC_REJECT
                && method != Method.TX_COMMIT;
    }

    private void onProtocolHeader(long header) {
        if (header == Frames.PROTOCOL_HEADER || header == OLDER_PROTOCOL_HEADER) {
            state = State.RUNNING;
            decoder.setMaxFrameBytes(LOGIN_FRAME_BYTES);
            handshake.start(broker(), certificateLogin());
        } else {
            LOG.log(Level.INFO, "Closing {0}, which does not speak AMQP 0-9-1", remoteAddress());
            encoder.sendProtocolHeader();
            end();
        }
    }

    private void onConnectionMethod(Method method, Arguments arguments) {
        if (state != State.RUNNING) {
            onMethodWhileClosing(method);
        } else if (method == Method.CONNECTION_CLOSE) {
            acceptClose();
        } else if (channels == null) {
            handshake.onMethod(method, arguments);
        } else if (method == Method.CONNECTION_UPDATE_SECRET) {
            // A login lasts as long as its connection, so there is nothing to renew.
            encoder.method(0, Method.CONNECTION_UPDATE_SECRET_OK).send();
        } else {
            throw new FrameException(Code.CHANNEL_ERROR, method + " is out of place on channel 0");
        }
    }

    private void onMethodWhileClosing(Method method) {
        if (state == State.CLOSING && method == Method.CONNECTION_CLOSE) {
            acceptClose();
        } else if (state == State.CLOSING && method == Method.CONNECTION_CLOSE_OK) {
            end();
        }
    }

    private void acceptClose() {
        closeWithin(GOODBYE_MILLIS); // stops deliveries, so that close-ok is the last frame
        encoder.method(0, Method.CONNECTION_CLOSE_OK).send();
        end();
    }

    private void postpone() {
        decoder.postpone();
        postponeInput();
    }

    private void end() {
        state = State.DEAF;
        close();
    }

    private Channels channels() {
        if (channels == null) {
            throw new FrameException(Code.CHANNEL_ERROR, "the connection is not open yet");
        }
        return channels;
    }

    private void fail(RuntimeException fault, @Nullable Method cause) {
        if (state == State.RUNNING) {
            LOG.log(
                    Level.INFO,
                    "Closing {0}: {1}",
                    remoteAddress(),
                    PeerText.forLog(String.valueOf(fault.getMessage())));
            refuse(fault, cause);
        }
    }

    private void refuse(RuntimeException fault, @Nullable Method cause) {
        if (state != State.RUNNING) {
            return;
        }
        state = State.CLOSING;
        String text = String.valueOf(fault.getMessage());
        int code = fault instanceof BrokerException refusal
                ? refusal.code().number()
                : ((FrameException) fault).code().number();
        closeWithin(GOODBYE_MILLIS);
        Replies.close(encoder, 0, code, text, cause);
    }
}
