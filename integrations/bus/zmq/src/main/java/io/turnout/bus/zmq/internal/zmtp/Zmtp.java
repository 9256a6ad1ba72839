package io.turnout.bus.zmq.internal.zmtp;

import static org.bouncycastle.util.Arrays.concatenate;

import io.netty.buffer.ByteBuf;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.bouncycastle.util.Pack;

/** The encoding of ZMTP 3.1, ZeroMQ's wire protocol (its RFC 37): the greeting, frame headers and commands. */
public final class Zmtp {
    public static final int MORE = 1;
    static final int LONG = 2;
    public static final int COMMAND = 4;
    static final int GREETING_BYTES = 64;
    public static final String SOCKET_TYPE = "Socket-Type";
    public static final String IDENTITY = "Identity";

    private static final int VERSION_AT = 10;
    private static final int MECHANISM_AT = 12;
    private static final int AS_SERVER_AT = 32;

    private Zmtp() {}

    public static byte[] greeting(boolean curve, boolean asServer) {
        return ByteBuffer.allocate(GREETING_BYTES)
                .put(0, (byte) 0xFF)
                .put(VERSION_AT - 1, new byte[] {0x7F, 3, 1})
                .put(MECHANISM_AT, Frames.bytes(curve ? "CURVE" : "NULL"))
                .put(AS_SERVER_AT, (byte) (curve && asServer ? 1 : 0))
                .array();
    }

    /** Checks as much of a greeting as has come, since what speaks another protocol may never send all of one. */
    static void checkGreeting(byte[] start, boolean curve) throws ProtocolException {
        byte[] ours = greeting(curve, false);
        byte[] theirs = ByteBuffer.wrap(ours.clone()).put(start).array();
        if (theirs[0] != ours[0] || (theirs[VERSION_AT - 1] & 1) == 0 || theirs[VERSION_AT] < 3) {
            throw new ProtocolException("it does not speak ZMTP 3");
        }
        if (!Arrays.equals(theirs, MECHANISM_AT, AS_SERVER_AT, ours, MECHANISM_AT, AS_SERVER_AT)) {
            throw new ProtocolException(curve ? "it does not use CURVE" : "it authenticates, and allow-auth is False");
        }
    }

    public static void writeHeader(ByteBuf out, int flags, int length) {
        if (length > 0xFF) {
            out.writeByte(flags | LONG).writeLong(length);
        } else {
            out.writeShort(flags << Byte.SIZE | length);
        }
    }

    public static byte[] command(String name, byte[] data) {
        return ByteBuffer.allocate(1 + name.length() + data.length)
                .put((byte) name.length())
                .put(Frames.bytes(name))
                .put(data)
                .array();
    }

    public static boolean is(String name, byte[] command) {
        byte[] start = command(name, Frames.EMPTY);
        return command.length >= start.length && Arrays.equals(command, 0, start.length, start, 0, start.length);
    }

    /** Returns a command's data. */
    public static byte[] expect(String name, byte[] command) throws ProtocolException {
        if (!is(name, command)) {
            throw new ProtocolException("it did not send the " + name + " that was due");
        }
        return Arrays.copyOfRange(command, 1 + name.length(), command.length);
    }

    /** Returns what one end says of itself in the handshake. */
    public static byte[] metadata(String socketType, String identity) {
        return concatenate(property(SOCKET_TYPE, socketType), property(IDENTITY, identity));
    }

    /** Reads a handshake's metadata, whose names have no case. */
    public static Map<String, String> properties(byte[] bytes) throws ProtocolException {
        ByteBuffer metadata = ByteBuffer.wrap(bytes);
        Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        while (metadata.hasRemaining()) {
            String name = Frames.text(take(metadata, Byte.toUnsignedInt(metadata.get())));
            int length = ByteBuffer.wrap(take(metadata, Integer.BYTES)).getInt();
            properties.put(name, Frames.text(take(metadata, length)));
        }
        return properties;
    }

    private static byte[] property(String name, String value) {
        return command(name, concatenate(Pack.intToBigEndian(value.length()), Frames.bytes(value)));
    }

    private static byte[] take(ByteBuffer metadata, int length) throws ProtocolException {
        if (length < 0 || length > metadata.remaining()) {
            throw new ProtocolException("its metadata is cut short");
        }
        byte[] bytes = new byte[length];
        metadata.get(bytes);
        return bytes;
    }
}
