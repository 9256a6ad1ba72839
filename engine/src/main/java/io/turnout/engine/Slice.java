package io.turnout.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.spi.bytes.ByteRange;
import io.turnout.engine.spi.bytes.Slices;
import io.turnout.engine.spi.bytes.Utf8;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A reusable view of a run of bytes. Numbers are big-endian, as in {@link ByteBuffer}. Two slices are equal if their
 * bytes are.
 *
 * <p>A slice that comes from an {@link Event} is valid as long as the event is, and is read-only: writing to it, or
 * pointing it elsewhere, throws {@link UnsupportedOperationException}.
 */
public final class Slice extends ByteRange {
    private static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** Creates an empty slice. */
    public Slice() {}

    /** Returns a view of the whole array. */
    public static Slice of(byte[] array) {
        return new Slice().wrap(array, 0, array.length);
    }

    /**
     * Returns the UTF-8 bytes of the text.
     *
     * @throws IllegalArgumentException if it holds half a surrogate pair
     */
    public static Slice of(String text) {
        return of(Utf8.bytesOf(text));
    }

    /** Points this slice at other bytes. */
    public Slice wrap(byte[] array, int offset, int length) {
        checkNotOwned();
        return Slices.point(this, array, offset, length);
    }

    /** Makes every use throw until the next {@link #wrap}. */
    public void expire() {
        checkNotOwned();
        Slices.expire(this);
    }

    /**
     * Returns an array that holds these bytes from {@link #offset} on. For a read-only slice it is a new copy, which
     * {@link #copyTo} avoids. Otherwise it is the backing array, which may also hold bytes that are not this slice's.
     *
     * @throws UnsupportedOperationException for the body of a {@link Claim}, which the {@code put} methods fill
     */
    public byte[] array() {
        checkNotConfined();
        at(0, 0);
        return readOnly ? toArray() : array;
    }

    /** Returns where this slice starts in {@link #array}. */
    public int offset() {
        checkNotConfined();
        int start = at(0, 0);
        return readOnly ? 0 : start;
    }

    public byte getByte(int index) {
        return array[offset + Objects.checkIndex(index, length())]; // which the JIT knows, unlike the check of a range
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
        array[writeAt(index, Byte.BYTES)] = value;
        return this;
    }

    public Slice putShort(int index, short value) {
        SHORTS.set(array, writeAt(index, Short.BYTES), value);
        return this;
    }

    public Slice putInt(int index, int value) {
        INTS.set(array, writeAt(index, Integer.BYTES), value);
        return this;
    }

    public Slice putLong(int index, long value) {
        LONGS.set(array, writeAt(index, Long.BYTES), value);
        return this;
    }

    public Slice putDouble(int index, double value) {
        return putLong(index, Double.doubleToRawLongBits(value));
    }

    public Slice putBytes(int index, byte[] source, int sourceOffset, int count) {
        System.arraycopy(source, sourceOffset, array, writeAt(index, count), count);
        return this;
    }

    public Slice putBytes(int index, Slice source) {
        return putBytes(index, source.array, source.offset, source.length());
    }

    /** Puts the buffer's remaining bytes, and leaves its position as it is. */
    public Slice putBytes(int index, ByteBuffer source) {
        int count = source.remaining();
        source.get(source.position(), array, writeAt(index, count), count);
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

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Slice slice && contentEquals(slice);
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (int at = offset, end = offset + length(); at < end; at++) {
            hash = 31 * hash + array[at];
        }
        return hash;
    }

    /** Returns these bytes read as UTF-8. */
    @Override
    public String toString() {
        return new String(array, offset, length(), UTF_8);
    }

    private void checkNotOwned() {
        if (owned) {
            throw new UnsupportedOperationException("the slice of an event or a claim cannot be pointed elsewhere");
        }
    }

    /** A copy would not do: what is written to it would silently go nowhere. */
    private void checkNotConfined() {
        if (confined) {
            throw new UnsupportedOperationException(
                    "a claim shares its array with other events; fill it with putBytes and the other put methods");
        }
    }

    private int writeAt(int index, int size) {
        if (readOnly) {
            throw new UnsupportedOperationException("this slice is read-only; change a copy from toArray()");
        }
        return at(index, size);
    }

    private int at(int index, int size) {
        return offset + Objects.checkFromIndexSize(index, size, length());
    }
}
