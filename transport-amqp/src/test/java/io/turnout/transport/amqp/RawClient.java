package io.turnout.transport.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Method;
import com.rabbitmq.client.impl.AMQCommand;
import com.rabbitmq.client.impl.AMQImpl;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.LongStringHelper;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;

/** A client that sends whatever it is told to and hides nothing that comes back, on the RabbitMQ client's codec. */
final class RawClient implements AutoCloseable {
    static final String PROTOCOL_HEADER = "414d5150 00000901";
    static final int MAX_CHANNEL = 16;

    private final DataInputStream in;
    private final DataOutputStream out;
    private final Socket socket;
    private int maxFrameBytes = AMQP.FRAME_MIN_SIZE;

    record Incoming(
            int channel,
            Method method,
            AMQP.BasicProperties properties,
            @SuppressWarnings("ArrayRecordComponent") // never compared
            byte[] body) {}

    RawClient(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(Contract.PATIENCE_SECONDS * 1000);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    /** Goes as far as the server's proposal of limits. */
    RawClient logIn() throws IOException {
        hex(PROTOCOL_HEADER).expect(AMQP.Connection.Start.class);
        Map<String, Object> properties = Map.of("capabilities", Map.of("consumer_cancel_notify", true));
        send(
                0,
                new AMQImpl.Connection.StartOk(
                        properties, "PLAIN", LongStringHelper.asLongString("\0guest\0guest"), "en_US"));
        expect(AMQP.Connection.Tune.class);
        return this;
    }

    /** Goes through the whole handshake, and opens channel 1. */
    RawClient open(int frameBytes, int heartbeatSeconds) throws IOException {
        maxFrameBytes = frameBytes;
        logIn().send(0, new AMQImpl.Connection.TuneOk(MAX_CHANNEL, frameBytes, heartbeatSeconds));
        send(0, new AMQImpl.Connection.Open("/", "", false)).expect(AMQP.Connection.OpenOk.class);
        send(1, new AMQImpl.Channel.Open("")).expect(AMQP.Channel.OpenOk.class);
        return this;
    }

    RawClient hex(String bytes) throws IOException {
        out.write(HexFormat.of().parseHex(bytes.replace(" ", "")));
        return this;
    }

    RawClient send(int channel, Method method) throws IOException {
        return send(((com.rabbitmq.client.impl.Method) method).toFrame(channel));
    }

    RawClient send(Frame frame) throws IOException {
        frame.writeTo(out);
        return this;
    }

    RawClient frame(int type, int channel, byte[] payload) throws IOException {
        return send(new Frame(type, channel, ByteBuffer.wrap(payload)));
    }

    RawClient content(int channel, AMQP.BasicProperties properties, byte[] body) throws IOException {
        send(properties.toFrame(channel, body.length));
        for (int at = 0; at < body.length; at += maxFrameBytes - 8) {
            byte[] part = Arrays.copyOfRange(body, at, Math.min(body.length, at + maxFrameBytes - 8));
            frame(AMQP.FRAME_BODY, channel, part);
        }
        return this;
    }

    /** Sends what is buffered, and reads a frame, which must be within the agreed size. */
    Frame readFrame() throws IOException {
        out.flush();
        Frame frame = Frame.readFrom(in, () -> Integer.MAX_VALUE);
        assertThat(frame).as("a frame in time").isNotNull();
        assertThat(frame.size()).isLessThanOrEqualTo(maxFrameBytes);
        return frame;
    }

    Incoming read() throws IOException {
        AMQCommand command = new AMQCommand();
        Frame frame;
        do {
            frame = readFrame();
        } while (frame.getType() == AMQP.FRAME_HEARTBEAT || !command.handleFrame(frame));
        return new Incoming(
                frame.getChannel(),
                command.getMethod(),
                (AMQP.BasicProperties) command.getContentHeader(),
                command.getContentBody());
    }

    <T extends Method> T expect(Class<T> type) throws IOException {
        Method method = read().method();
        assertThat(method).isInstanceOf(type);
        return type.cast(method);
    }

    /** Returns all that arrives until the server closes the socket. */
    byte[] readToEnd() throws IOException {
        out.flush();
        ByteArrayOutputStream rest = new ByteArrayOutputStream();
        try {
            in.transferTo(rest);
        } catch (SocketException reset) {
            // RabbitMQ ends with a reset.
        }
        return rest.toByteArray();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
