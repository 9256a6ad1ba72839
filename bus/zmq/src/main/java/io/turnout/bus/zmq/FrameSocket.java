package io.turnout.bus.zmq;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.zeromq.ZMQ;
import zmq.Msg;
import zmq.SocketBase;
import zmq.ZError;
import zmq.io.Metadata;

/** Whole messages over a JeroMQ socket, with "full" and "gone" as results. One thread uses it. */
final class FrameSocket {
    /**
     * The receiving high-water mark that a socket with CURVE needs. JeroMQ 0.6.0 passes on a CURVE frame undecrypted when it
     * resumes after reaching one, so the socket's thread never stops reading instead.
     */
    static final int NO_LIMIT = 0;

    /** How a send ended. */
    enum Outcome {
        SENT,
        FULL,
        GONE
    }

    private final SocketBase socket;
    private final List<byte[]> frames = new ArrayList<>();
    private @Nullable Metadata connection;

    FrameSocket(ZMQ.Socket socket) {
        this.socket = socket.base();
    }

    /** Returns a message, or null if none has come, or none within the socket's timeout. */
    byte @Nullable [][] receive(boolean wait) {
        frames.clear();
        for (Msg frame = socket.recv(wait ? 0 : ZMQ.DONTWAIT); frame != null; frame = socket.recv(0)) {
            frames.add(frame.data());
            if (!frame.hasMore()) {
                connection = frame.getMetadata();
                return frames.toArray(byte[][]::new);
            }
        }
        return null;
    }

    /** Returns the properties of the connection that brought the last message; null if the library made that up. */
    @Nullable
    Metadata connection() {
        return connection;
    }

    Outcome send(byte[][] message) {
        for (int i = 0; i < message.length; i++) {
            if (!socket.send(new Msg(message[i]), ZMQ.DONTWAIT | (i + 1 < message.length ? ZMQ.SNDMORE : 0))) {
                return socket.errno() == ZError.EAGAIN ? Outcome.FULL : Outcome.GONE;
            }
        }
        return Outcome.SENT;
    }
}
