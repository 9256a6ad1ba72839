package io.turnout.bus.zmq.internal.zmtp;

import io.netty.buffer.ByteBuf;
import java.net.ProtocolException;

/** How one connection's frames are encoded: plain, or encrypted. */
public interface Framing {
    /** No encryption. */
    Framing PLAIN = new Framing() {
        @Override
        public void write(ByteBuf out, int flags, byte[] data) {
            Zmtp.writeHeader(out, flags, data.length);
            out.writeBytes(data);
        }

        @Override
        public void read(ByteBuf in, int flags, int length, Receiver receiver) throws ProtocolException {
            byte[] data = length == 0 ? Frames.EMPTY : new byte[length];
            in.readBytes(data);
            receiver.onFrame(flags, data);
        }
    };

    /** Takes frames, with their {@link Zmtp#MORE} and {@link Zmtp#COMMAND} flags. */
    interface Receiver {
        void onFrame(int flags, byte[] data) throws ProtocolException;
    }

    /** Appends a frame to a heap buffer. */
    void write(ByteBuf out, int flags, byte[] data);

    /** Reads the frame whose header gave these flags and this length. */
    void read(ByteBuf in, int flags, int length, Receiver receiver) throws ProtocolException;
}
