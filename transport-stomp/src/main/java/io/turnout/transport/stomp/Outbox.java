package io.turnout.transport.stomp;

import io.netty.buffer.ByteBuf;
import io.turnout.codec.stomp.StompEncoder;
import io.turnout.engine.Slice;
import java.util.function.IntFunction;

/** Puts a connection's frames into its output buffer. */
final class Outbox {
    private final StompEncoder encoder = new StompEncoder();
    private final IntFunction<ByteBuf> buffers;
    private final boolean prefixesLengths;

    /** With {@code prefixesLengths} each frame follows its length, for {@link WebSocketFraming} to cut by. */
    Outbox(IntFunction<ByteBuf> buffers, boolean prefixesLengths) {
        this.buffers = buffers;
        this.prefixesLengths = prefixesLengths;
    }

    /** Returns the encoder on which to begin the frame that {@link #send} ends. */
    StompEncoder encoder() {
        return encoder;
    }

    void send() {
        ByteBuf out = open(encoder.size(0));
        int start = out.writerIndex();
        encoder.end(out);
        close(out, start);
    }

    void send(Slice body) {
        ByteBuf out = open(encoder.size(body.length()));
        int start = out.writerIndex();
        encoder.end(out, body);
        close(out, start);
    }

    void sendHeartBeat() {
        ByteBuf out = open(1);
        int start = out.writerIndex();
        StompEncoder.heartBeat(out);
        close(out, start);
    }

    private ByteBuf open(int size) {
        ByteBuf out = buffers.apply(Integer.BYTES + size);
        return prefixesLengths ? out.writeInt(0) : out;
    }

    private void close(ByteBuf out, int start) {
        if (prefixesLengths) {
            out.setInt(start - Integer.BYTES, out.writerIndex() - start);
        }
    }
}
