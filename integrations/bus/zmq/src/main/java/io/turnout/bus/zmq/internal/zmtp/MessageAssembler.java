package io.turnout.bus.zmq.internal.zmtp;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Joins a connection's frames into messages, and answers its heartbeats. The connection's thread alone uses it. */
final class MessageAssembler implements Framing.Receiver {
    /** A PING's name and time to live come before what its PONG repeats. */
    private static final int PING_CONTEXT_AT = 7;

    private static final int MAX_PING_CONTEXT_BYTES = 16;

    private final ZmtpConnection connection;
    private final int maxBytes;
    private final Consumer<byte[][]> onMessage;
    private List<byte[]> frames = new ArrayList<>();
    private int bytes;

    MessageAssembler(ZmtpConnection connection, int maxBytes, Consumer<byte[][]> onMessage) {
        this.connection = connection;
        this.maxBytes = maxBytes;
        this.onMessage = onMessage;
    }

    @Override
    public void onFrame(int flags, byte[] data) throws ProtocolException {
        if ((flags & Zmtp.COMMAND) != 0) {
            onCommand(data);
            return;
        }
        bytes += Frames.size(data);
        if (bytes > maxBytes) {
            throw new ProtocolException("a message is over the limit of " + maxBytes + " bytes");
        }
        frames.add(data);
        if ((flags & Zmtp.MORE) == 0) {
            byte[][] message = frames.toArray(new byte[0][]);
            frames = new ArrayList<>();
            bytes = 0;
            onMessage.accept(message);
        }
    }

    private void onCommand(byte[] command) {
        if (Zmtp.is("PING", command) && command.length >= PING_CONTEXT_AT && connection.hasRoom()) {
            int end = Math.min(command.length, PING_CONTEXT_AT + MAX_PING_CONTEXT_BYTES);
            connection.writeCommand(Zmtp.command("PONG", Arrays.copyOfRange(command, PING_CONTEXT_AT, end)));
        }
    }
}
