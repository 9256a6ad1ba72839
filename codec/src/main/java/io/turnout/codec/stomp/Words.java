package io.turnout.codec.stomp;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Works on eight bytes at a time. A test marks bytes by their top bit; marks above the lowest may be false, so only
 * {@link #firstMarked} and a comparison with zero may read them.
 */
final class Words {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long TOP_BITS = 0x8080808080808080L;

    private Words() {}

    static long get(byte[] bytes, int index) {
        return (long) LONGS.get(bytes, index);
    }

    static void put(byte[] bytes, int index, long word) {
        LONGS.set(bytes, index, word);
    }

    static long markEqual(long word, char value) {
        return markBelow(word ^ (ONES * value), 1);
    }

    /** Marks backslashes and the control characters up to CR, among which are NUL and LF. */
    static long markSpecial(long word) {
        return markBelow(word, '\r' + 1) | markEqual(word, '\\');
    }

    /** Returns the index of the first marked byte, or 8. */
    static int firstMarked(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    /** Returns the eight decimal digits of a number below 10^8, one to a byte and the most significant first. */
    static long digitsOf(long number) {
        long high = number / 10_000;
        long fours = high | ((number - high * 10_000) << 32);
        long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL; // each half divided by 100
        long twos = hundreds | ((fours - hundreds * 100) << 16);
        long tens = ((twos * 103) >>> 10) & 0x000F000F000F000FL; // each quarter divided by 10
        return tens | ((twos - tens * 10) << 8);
    }

    private static long markBelow(long word, int bound) {
        return (word - ONES * bound) & ~word & TOP_BITS;
    }
}
