package io.turnout.bus.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.turnout.bus.BusSettings;
import io.turnout.bus.internal.link.CoalescingOutput;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompDecoder;
import io.turnout.codec.stomp.StompEncoder;
import io.turnout.codec.stomp.StompException;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.codec.stomp.StompLimits;
import io.turnout.engine.Slice;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Objects;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Frames over one socket. Any thread may write, and one reads. */
final class StompSocket implements Closeable {
    private static final int READ_BYTES = 64 * 1024;

    /** Far above a server's own, since a MESSAGE is a SEND or a whole AMQP table, and the server's headers besides. */
    private static final StompLimits LIMITS = new StompLimits(65_536, 1024 * 1024, 128 * 1024 * 1024);

    private final Socket tcp;
    private final InputStream input;
    private final OutputStream output;
    private final StompDecoder decoder = new StompDecoder(LIMITS);
    private final ByteBuf received = Unpooled.buffer(2 * READ_BYTES);
    private final StompEncoder encoder = new StompEncoder();
    private final ByteBuf encoded = Unpooled.buffer();

    StompSocket(BusSettings settings) throws IOException {
        boolean secure = settings.scheme().equals("stomps");
        if (settings.tls() != null && !secure) {
            throw new IOException("TLS is set, so the address must start with stomps://");
        }
        int timeout = (int) Math.min(Integer.MAX_VALUE, settings.timeout().toMillis());
        tcp = new Socket();
        try {
            tcp.setTcpNoDelay(true);
            tcp.setSoTimeout(timeout);
            tcp.connect(new InetSocketAddress(settings.host(), settings.port(secure ? 61614 : 61613)), timeout);
            Socket socket = secure ? secure(tcp, settings) : tcp;
            input = socket.getInputStream();
            output = new CoalescingOutput(socket.getOutputStream());
        } catch (IOException e) {
            tcp.close();
            throw e;
        }
    }

    /** Writes a frame, whose headers the action gives while no other thread writes. */
    synchronized void write(StompCommand command, Consumer<StompEncoder> headers, byte @Nullable [] body)
            throws IOException {
        headers.accept(encoder.begin(command));
        encoded.clear();
        if (body == null) {
            encoder.end(encoded);
        } else if (body.length <= READ_BYTES) {
            encoder.end(encoded, Slice.of(body));
        } else {
            encoder.endHead(encoded, body.length);
            writeEncoded();
            output.write(body);
            StompEncoder.endBody(encoded.clear());
        }
        writeEncoded();
    }

    synchronized void writeHeartBeat() throws IOException {
        StompEncoder.heartBeat(encoded.clear());
        writeEncoded();
    }

    /** Returns the next frame, which is valid until the next call. An ERROR frame is thrown. */
    StompFrame read() throws IOException {
        try {
            while (!decoder.decode(received)) {
                received.discardSomeReadBytes();
                if (received.writeBytes(input, READ_BYTES) < 0) {
                    throw new EOFException("the broker closed the connection");
                }
            }
        } catch (StompException e) {
            throw new IOException("the broker's answer is not STOMP: " + e.getMessage(), e);
        }
        StompFrame frame = decoder.frame();
        if (frame.command() == StompCommand.ERROR) {
            String message = Objects.toString(frame.text(StompHeader.MESSAGE), "ERROR");
            String detail = new String(frame.body(), UTF_8).lines().findFirst().orElse("");
            throw new IOException(message.contains(detail) ? message : message + ": " + detail);
        }
        return frame;
    }

    /** Sets how long {@link #read} bears silence; 0 for ever. */
    void setPatience(long millis) throws IOException {
        tcp.setSoTimeout((int) Math.min(Integer.MAX_VALUE, millis));
    }

    @Override
    public void close() throws IOException {
        tcp.close();
    }

    private void writeEncoded() throws IOException {
        output.write(encoded.array(), encoded.arrayOffset(), encoded.writerIndex());
    }

    private static Socket secure(Socket tcp, BusSettings settings) throws IOException {
        SSLContext context = settings.tls();
        SSLSocketFactory factory =
                context == null ? (SSLSocketFactory) SSLSocketFactory.getDefault() : context.getSocketFactory();
        SSLSocket socket = (SSLSocket) factory.createSocket(tcp, settings.host(), tcp.getPort(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }
}
