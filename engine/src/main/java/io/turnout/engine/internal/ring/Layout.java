package io.turnout.engine.internal.ring;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * How an event lies in a {@link Chunk}, in the machine's byte order.
 *
 * <pre>
 *  0  recorded time            8  the routing version that its matches were found under
 * 16  body length | properties length
 * 24  match count | origin index (16 bits) | flags (8 bits) | key length (8 bits)
 * 32  supplied time and tag, if the flags have EXTENDED
 *     matches (4 bytes each), key, properties, body, padding to 8 bytes
 * </pre>
 */
final class Layout {
    static final int RECORDED_TIME = 0;
    static final int VERSION = 8;
    static final int LENGTHS = 16;
    static final int COUNTS = 24;
    static final int HEADER_BYTES = 32;
    static final int SUPPLIED_TIME = 32;
    static final int TAG = 40;
    static final int EXTENDED_HEADER_BYTES = 48;
    /** A flag of the layout's own, above those in {@code EventFlags}. */
    static final int EXTENDED = 0x80;

    static final int ALIGNMENT = 8;

    private static final int OFFSET_BITS = Integer.numberOfTrailingZeros(Chunk.STANDARD_BYTES / ALIGNMENT);
    static final int CHUNK_IDS = 1 << (Integer.SIZE - OFFSET_BITS);

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());

    private Layout() {}

    static long counts(int matchCount, int originIndex, int flags, int keyLength) {
        return ((long) matchCount << 32) | ((long) originIndex << 16) | ((long) flags << 8) | keyLength;
    }

    static int matchCount(long counts) {
        return (int) (counts >>> 32);
    }

    static int originIndex(long counts) {
        return (int) counts >>> 16;
    }

    static int flags(long counts) {
        return ((int) counts >>> 8) & 0xFF;
    }

    static int keyLength(long counts) {
        return (int) counts & 0xFF;
    }

    static int headerBytes(int flags) {
        return (flags & EXTENDED) == 0 ? HEADER_BYTES : EXTENDED_HEADER_BYTES;
    }

    /** Returns what a ring slot holds: the place of an event. A large chunk has no event past its start. */
    static int place(Chunk chunk, int offset) {
        return (chunk.id << OFFSET_BITS) | (offset / ALIGNMENT);
    }

    static int chunkId(int place) {
        return place >>> OFFSET_BITS;
    }

    static int offset(int place) {
        return (place & ((1 << OFFSET_BITS) - 1)) * ALIGNMENT;
    }

    static long getLong(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    static void putLong(byte[] bytes, int at, long value) {
        LONGS.set(bytes, at, value);
    }

    static int getInt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    static void putInt(byte[] bytes, int at, int value) {
        INTS.set(bytes, at, value);
    }
}
