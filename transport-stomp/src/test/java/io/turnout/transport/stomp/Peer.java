package io.turnout.transport.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompDecoder;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.codec.stomp.StompLimits;
import io.turnout.codec.stomp.StompVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/** A client that sends exactly the text that it is given. */
final class Peer implements AutoCloseable {
    private static final String NOWHERE = "/exchange/amq.direct/nobody";

    final Socket socket = new Socket();
    private final StompDecoder decoder = new StompDecoder(StompLimits.DEFAULT);
    private final ByteBuf in = Unpooled.buffer();
    private final Queue<Frame> messages = new ArrayDeque<>();

    record Frame(StompCommand command, Map<String, String> headers, String body) {
        String header(String name) {
            return headers.get(name);
        }
    }

    Peer(InetSocketAddress address) throws IOException {
        socket.connect(address);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(30_000);
    }

    Frame connect(String... headers) {
        Frame reply = frame("CONNECT", headers).read();
        if (reply.command() == StompCommand.CONNECTED) {
            decoder.version(StompVersion.newestOf(reply.header("version")));
        }
        return reply;
    }

    Peer raw(String text) {
        try {
            socket.getOutputStream().write(text.getBytes(UTF_8));
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Peer frame(String command, String... headers) {
        return raw(head(command, headers) + "\n\0");
    }

    /** Sends a frame and waits for its receipt. */
    Peer call(String command, String... headers) {
        return raw(head(command, headers) + "receipt:r\n\n\0").awaitReceipt();
    }

    Peer subscribe(String id, String destination, String... headers) {
        return call("SUBSCRIBE\nid:" + id + "\ndestination:" + destination, headers);
    }

    /** Sends a message and waits for its receipt. */
    Peer send(String destination, String body, String... headers) {
        return raw(head("SEND\ndestination:" + destination, headers) + "receipt:r\n\n" + body + "\0")
                .awaitReceipt();
    }

    Frame message() {
        Frame frame = messages.isEmpty() ? read() : messages.remove();
        assertThat(frame.command()).as("%s", frame).isEqualTo(StompCommand.MESSAGE);
        return frame;
    }

    List<String> bodies(int count) {
        List<String> bodies = new ArrayList<>();
        while (bodies.size() < count) {
            bodies.add(message().body());
        }
        return bodies;
    }

    /** Returns the bodies of all that the server has for this client now. */
    List<String> drain() {
        send(NOWHERE, "").send(NOWHERE, ""); // deliveries may follow a receipt in the same turn
        return bodies(messages.size());
    }

    /** Expects an ERROR and then the end of the stream. */
    Frame error() {
        Frame frame = nextReply();
        assertThat(frame.command()).as("%s", frame).isEqualTo(StompCommand.ERROR);
        assertThat(read()).isNull();
        return frame;
    }

    Frame nextReply() {
        Frame frame = read();
        for (; frame != null && frame.command() == StompCommand.MESSAGE; frame = read()) {
            messages.add(frame);
        }
        assertThat(frame).as("the next reply").isNotNull();
        return frame;
    }

    /** Returns the next frame, or null at the end of the stream. */
    Frame read() {
        try {
            while (!decoder.decode(in)) {
                if (in.discardReadBytes().writeBytes(socket.getInputStream(), 65_536) < 0) {
                    return null;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        StompFrame frame = decoder.frame();
        return new Frame(frame.command(), frame.headers(), new String(frame.body(), UTF_8));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private Peer awaitReceipt() {
        Frame frame = nextReply();
        assertThat(frame.command()).as("%s", frame).isEqualTo(StompCommand.RECEIPT);
        return this;
    }

    private static String head(String command, String... headers) {
        return command + "\n" + String.join("\n", headers) + (headers.length == 0 ? "" : "\n");
    }
}
