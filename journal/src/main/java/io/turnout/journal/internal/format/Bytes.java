package io.turnout.journal.internal.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Little-endian numbers in byte arrays, and their checksums. */
public final class Bytes {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    public static int getInt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    public static long getLong(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    /** Writes the number and returns where it ends. */
    public static int putInt(byte[] bytes, int at, int value) {
        INTS.set(bytes, at, value);
        return at + Integer.BYTES;
    }

    /** Writes the number and returns where it ends. */
    public static int putLong(byte[] bytes, int at, long value) {
        LONGS.set(bytes, at, value);
        return at + Long.BYTES;
    }

    public static int checksum(CRC32C crc, byte[] bytes, int offset, int length) {
        crc.reset();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }

    /** Returns the array, or a longer copy if it has less than this length. */
    public static byte[] atLeast(byte[] bytes, int length) {
        return length <= bytes.length ? bytes : Arrays.copyOf(bytes, length + length / 4);
    }
}
