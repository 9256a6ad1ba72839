package io.turnout.bus.zmq.internal.curve;

import io.netty.buffer.ByteBuf;
import io.turnout.bus.zmq.internal.zmtp.Frames;
import io.turnout.bus.zmq.internal.zmtp.Framing;
import io.turnout.bus.zmq.internal.zmtp.Zmtp;
import java.net.ProtocolException;
import java.util.Arrays;
import org.bouncycastle.util.Pack;

/** An encrypted connection: each frame and its flags go in a MESSAGE. One thread uses it. */
final class CurveFraming implements Framing {
    private static final byte[] NAME = Zmtp.command("MESSAGE", Frames.EMPTY);
    private static final int OVERHEAD_BYTES = NAME.length + Box.NONCE_BYTES + Box.TAG_BYTES + 1;
    /** Inside a box, this flag is one bit lower than in a header. */
    private static final int BOXED_COMMAND = 2;

    private final Box outgoing;
    private final Box incoming;
    private long lastSent;
    private long lastReceived;

    /** Continues from the nonces that the handshake has used. */
    CurveFraming(byte[] sessionKey, boolean asServer, long lastSent, long lastReceived) {
        Box servers = new Box(sessionKey, Frames.bytes("CurveZMQMESSAGES"));
        Box clients = new Box(sessionKey, Frames.bytes("CurveZMQMESSAGEC"));
        outgoing = asServer ? servers : clients;
        incoming = asServer ? clients : servers;
        this.lastSent = lastSent;
        this.lastReceived = lastReceived;
    }

    @Override
    public void write(ByteBuf out, int flags, byte[] data) {
        Zmtp.writeHeader(out, 0, OVERHEAD_BYTES + data.length);
        int start = out.writeBytes(NAME).writerIndex();
        out.writeLong(++lastSent)
                .writeZero(Box.TAG_BYTES)
                .writeByte(flags == Zmtp.COMMAND ? BOXED_COMMAND : flags)
                .writeBytes(data);
        outgoing.seal(out.array(), out.arrayOffset() + start, out.arrayOffset() + out.writerIndex());
    }

    @Override
    public void read(ByteBuf in, int flags, int length, Receiver receiver) throws ProtocolException {
        byte[] message = new byte[length];
        in.readBytes(message);
        if (length < OVERHEAD_BYTES || !Arrays.equals(message, 0, NAME.length, NAME, 0, NAME.length)) {
            throw new ProtocolException("a frame is not encrypted");
        }
        // libzmq also takes a higher nonce, which lets somebody on the path cut frames out of a message.
        if (Pack.bigEndianToLong(message, NAME.length) != ++lastReceived) {
            throw new ProtocolException("a frame is repeated, missing or out of order");
        }
        int text = incoming.open(message, NAME.length, length);
        receiver.onFrame(
                (message[text] & BOXED_COMMAND) != 0 ? Zmtp.COMMAND : message[text] & Zmtp.MORE,
                Arrays.copyOfRange(message, text + 1, length));
    }
}
