package io.turnout.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.spi.Utf8;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/**
 * A reusable view of a run of bytes. Numbers are big-endian, as in {@link ByteBuffer}. Only {@link #toArray} and
 * {@link #toString} allocate.
 *
 * <p>A slice that comes from an {@link Event} is valid as long as the event is, and must not be written to.
 */
public final class Slice {
    private static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final byte[] NO_BYTES = {};
    private static final int EXPIRED = -1;

    private byte[] array = NO_BYTES;
    private int offset;
    private int length;

    /** Creates an empty slice. */
    public Slice() {}

    /** Returns a view of the whole array. */
    public static Slice of(byte[] array) {
        return new Slice().wrap(array, 0, array.length);
    }

    /** Returns the UTF-8 bytes of the text. */
    public static Slice of(String text) {
        return of(text.getBytes(UTF_8));
    }

    /** Points this slice at other bytes. */
    public Slice wrap(byte[] array, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, array.length);
        if (this.array != array) { // storing a reference costs a garbage collector's barrier
            this.array = array;
        }
        this.offset = offset;
        this.length = length;
        return this;
    }

    /** Makes every use throw until the next {@link #wrap}. */
    public void expire() {
        length = EXPIRED;
    }

    public int length() {
        if (length == EXPIRED) {
            throw new IllegalStateException("these bytes are no longer valid; copy what you want to keep");
        }
        return length;
    }

    /** Returns the backing array, which also holds bytes that are not this slice's. */
    public byte[] array() {
        return array;
    }

    /** Returns where this slice starts in {@link #array}. */
    public int offset() {
        return at(0, 0);
    }

    public byte getByte(int index) {
        return array[at(index, Byte.BYTES)];
    }

    public short getShort(int index) {
        return (short) SHORTS.get(array, at(index, Short.BYTES));
    }

    public int getInt(int index) {
        return (int) INTS.get(array, at(index, Integer.BYTES));
    }

    public long getLong(int index) {
        return (long) LONGS.get(array, at(index, Long.BYTES));
    }

    public double getDouble(int index) {
        return Double.longBitsToDouble(getLong(index));
    }

    public Slice putByte(int index, byte value) {
        array[at(index, Byte.BYTES)] = value;
        return this;
    }

    public Slice putShort(int index, short value) {
        SHORTS.set(array, at(index, Short.BYTES), value);
        return this;
    }

    public Slice putInt(int index, int value) {
        INTS.set(array, at(index, Integer.BYTES), value);
        return this;
    }

    public Slice putLong(int index, long value) {
        LONGS.set(array, at(index, Long.BYTES), value);
        return this;
    }

    public Slice putDouble(int index, double value) {
        return putLong(index, Double.doubleToRawLongBits(value));
    }

    public Slice putBytes(int index, byte[] source, int sourceOffset, int count) {
        System.arraycopy(source, sourceOffset, array, at(index, count), count);
        return this;
    }

    public void copyTo(byte[] target, int targetOffset) {
        System.arraycopy(array, offset, target, targetOffset, length());
    }

    /** Puts these bytes at the buffer's position, and advances it. */
    public void copyTo(ByteBuffer target) {
        target.put(array, offset, length());
    }

    public boolean contentEquals(Slice other) {
        int count = length();
        if (count != other.length()) {
            return false;
        }
        if (count < Integer.BYTES || count > 2 * Long.BYTES) {
            return Arrays.equals(array, offset, offset + count, other.array, other.offset, other.offset + count);
        }
        // Most names are this short, and their two ends cover them without a loop.
        return count < Long.BYTES
                ? getInt(0) == other.getInt(0) && getInt(count - Integer.BYTES) == other.getInt(count - Integer.BYTES)
                : getLong(0) == other.getLong(0) && getLong(count - Long.BYTES) == other.getLong(count - Long.BYTES);
    }

    /** Tells whether these bytes are the UTF-8 form of the text. */
    public boolean contentEquals(CharSequence text) {
        return Utf8.matches(text, array, offset, length());
    }

    public byte[] toArray() {
        return Arrays.copyOfRange(array, offset, offset + length());
    }

    /** Returns these bytes read as UTF-8. */
    @Override
    public String toString() {
        return new String(array, offset, length(), UTF_8);
    }

    private int at(int index, int size) {
        return offset + Objects.checkFromIndexSize(index, size, length());
    }
}
