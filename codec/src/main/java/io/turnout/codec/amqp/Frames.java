package io.turnout.codec.amqp;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The layout of a frame, and its limits.
 *
 * <pre>
 * | type: 1 | channel: 2 | payload size: 4 | payload | 0xCE |
 * </pre>
 */
public final class Frames {
    /** The lowest frame size that peers may agree on. */
    public static final int MIN_FRAME_BYTES = 4096;

    /** The highest frame size that peers may agree on, which holds until they do. */
    public static final int MAX_FRAME_BYTES = 128 * 1024;

    /** What a client sends first: {@code AMQP}, 0, 0, 9, 1. */
    public static final long PROTOCOL_HEADER = 0x414D5150_00000901L;

    static final int METHOD = 1;
    static final int CONTENT_HEADER = 2;
    static final int CONTENT_BODY = 3;
    static final int HEARTBEAT = 8;
    static final byte END = (byte) 0xCE;

    static final int CHANNEL_OFFSET = 1;
    static final int SIZE_OFFSET = 3;
    static final int PAYLOAD_OFFSET = 7;
    static final int OVERHEAD = PAYLOAD_OFFSET + 1;

    /** A content header holds a class, an unused weight, the body's size and the properties. */
    static final int BASIC_CLASS = 60;

    static final int BODY_SIZE_OFFSET = 4;
    static final int PROPERTIES_OFFSET = 12;

    static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private Frames() {}

    static int unsignedShortAt(byte[] bytes, int at) {
        return (short) SHORTS.get(bytes, at) & 0xFFFF;
    }

    static int intAt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    static long longAt(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }
}
