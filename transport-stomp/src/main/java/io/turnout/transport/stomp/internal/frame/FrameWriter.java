package io.turnout.transport.stomp.internal.frame;

import io.netty.buffer.ByteBuf;
import io.turnout.codec.stomp.StompEncoder;
import io.turnout.codec.stomp.StompVersion;
import io.turnout.engine.Slice;
import io.turnout.transport.stomp.internal.websocket.WebSocketLayout;
import java.util.function.IntFunction;

/** Puts a connection's frames into its output buffer. */
public final class FrameWriter {
    /** A frame is begun and sent in one go, so one encoder serves a thread, and long headers do not cost each subscriber. */
    private static final ThreadLocal<StompEncoder> ENCODER = ThreadLocal.withInitial(StompEncoder::new);

    private final StompEncoder encoder = ENCODER.get();
    private final IntFunction<ByteBuf> buffers;
    private final boolean webSocket;
    private StompVersion version = StompVersion.V1_2;
    private int headerRoom;

    /** Over WebSocket each frame is a message of its own, text if it can be, since simple clients take nothing else. */
    public FrameWriter(IntFunction<ByteBuf> buffers, boolean webSocket) {
        this.buffers = buffers;
        this.webSocket = webSocket;
    }

    public void version(StompVersion agreed) {
        version = agreed;
    }

    /** Returns the encoder on which to begin the frame that {@link #send} ends. */
    public StompEncoder encoder() {
        encoder.version(version);
        return encoder;
    }

    public void send() {
        ByteBuf out = open(encoder.size(0));
        int start = out.writerIndex();
        encoder.end(out);
        close(out, start);
    }

    public void send(Slice body) {
        ByteBuf out = open(encoder.size(body.length()));
        int start = out.writerIndex();
        encoder.end(out, body);
        close(out, start);
    }

    public void sendHeartBeat() {
        ByteBuf out = open(1);
        int start = out.writerIndex();
        StompEncoder.heartBeat(out);
        close(out, start);
    }

    private ByteBuf open(int size) {
        headerRoom = webSocket ? WebSocketLayout.headerBytes(size) : 0;
        ByteBuf out = buffers.apply(headerRoom + size);
        return webSocket ? out.writeZero(headerRoom) : out;
    }

    private void close(ByteBuf out, int start) {
        if (webSocket) {
            WebSocketLayout.finish(out, start - headerRoom, start);
        }
    }
}
