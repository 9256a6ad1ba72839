package io.turnout.transport.amqp;

import io.turnout.broker.Limit;
import io.turnout.broker.User;
import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.codec.amqp.Arguments;
import io.turnout.codec.amqp.FrameEncoder;
import io.turnout.codec.amqp.FrameException;
import io.turnout.codec.amqp.Frames;
import io.turnout.codec.amqp.Method;
import io.turnout.engine.Slice;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The opening of a connection: log in, agree on limits, enter a virtual host. */
final class Handshake {
    private static final int PROPOSED_HEARTBEAT_SECONDS = 60;

    private final AmqpConnection connection;
    private final FrameEncoder encoder;
    private Method expected = Method.CONNECTION_START_OK;
    private Capabilities capabilities = Capabilities.NONE;
    private @Nullable User user;
    private @Nullable String certified;
    private int maxChannel;
    private int maxFrameBytes;

    Handshake(AmqpConnection connection, FrameEncoder encoder) {
        this.connection = connection;
        this.encoder = encoder;
    }

    void start(Broker broker, @Nullable String certificateLogin) {
        certified = certificateLogin;
        maxChannel = broker.limit(Limit.CHANNELS);
        maxFrameBytes = broker.limit(Limit.FRAME_BYTES);
        encoder.method(0, Method.CONNECTION_START)
                .octet(0)
                .octet(9)
                .table(Capabilities.SERVER_PROPERTIES)
                .longString(Slice.of(Credentials.mechanisms(certified)))
                .longString(Slice.of("en_US"))
                .send();
    }

    void onMethod(Method method, Arguments arguments) {
        if (method != expected) {
            throw new FrameException(FrameException.Code.COMMAND_INVALID, "expected " + expected + ", not " + method);
        }
        switch (method) {
            case CONNECTION_START_OK -> logIn(arguments);
            case CONNECTION_TUNE_OK -> tune(arguments);
            default -> open(arguments);
        }
    }

    private void logIn(Arguments arguments) {
        capabilities = Capabilities.of(arguments.table());
        connection.logIn(
                Credentials.parse(arguments.text(), arguments.longString(new Slice()), certified), this::admit);
    }

    private void admit(User known) {
        user = known;
        encoder.method(0, Method.CONNECTION_TUNE)
                .uint16(maxChannel)
                .uint32(maxFrameBytes)
                .uint16(PROPOSED_HEARTBEAT_SECONDS)
                .send();
        expected = Method.CONNECTION_TUNE_OK;
    }

    private void tune(Arguments arguments) {
        maxChannel = agreed("channel_max", arguments.uint16(), 1, maxChannel);
        maxFrameBytes = agreed("frame_max", arguments.uint32(), Frames.MIN_FRAME_BYTES, maxFrameBytes);
        connection.tune(maxFrameBytes, arguments.uint16());
        expected = Method.CONNECTION_OPEN;
    }

    private void open(Arguments arguments) {
        connection.enter(Objects.requireNonNull(user), arguments.text(), capabilities, maxChannel);
        encoder.method(0, Method.CONNECTION_OPEN_OK).shortString("").send();
    }

    /** A client that asks for 0 has no limit of its own, and gets the server's. */
    private static int agreed(String name, long asked, int least, int most) {
        if (asked != 0 && (asked < least || asked > most)) {
            throw new BrokerException(
                    ReplyCode.NOT_ALLOWED, name + " is " + asked + ", but must be from " + least + " to " + most);
        }
        return asked == 0 ? most : (int) asked;
    }
}
