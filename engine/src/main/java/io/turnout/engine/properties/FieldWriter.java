package io.turnout.engine.properties;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import io.turnout.engine.spi.bytes.Utf8;
import java.util.Arrays;
import java.util.Objects;

/** A reusable, growing buffer that takes AMQP's primitive encodings. */
final class FieldWriter {
    private static final int MAX_SHORT_STRING_BYTES = 255;

    private final Slice written = new Slice();
    private byte[] bytes = {};
    private int size;

    FieldWriter clear() {
        size = 0;
        return this;
    }

    Slice written() {
        return written.wrap(bytes, 0, size);
    }

    FieldWriter tag(FieldType type) {
        return number(type.tag, 1);
    }

    /** Writes a value of a type with a fixed size. */
    FieldWriter value(FieldType type, long bits) {
        return tag(type).number(bits, type.size);
    }

    /** Writes the lowest {@code width} bytes, big-endian. */
    FieldWriter number(long value, int width) {
        reserve(width);
        for (int shift = (width - 1) * Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            bytes[size++] = (byte) (value >>> shift);
        }
        return this;
    }

    FieldWriter raw(byte[] source, int offset, int length) {
        reserve(length);
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
        return this;
    }

    FieldWriter raw(Slice source) {
        return raw(source, 0, source.length());
    }

    FieldWriter raw(Slice source, int from, int to) {
        Objects.checkFromToIndex(from, to, source.length());
        return raw(Slices.array(source), Slices.offset(source) + from, to - from);
    }

    FieldWriter shortString(Object what, CharSequence text) {
        int lengthAt = size;
        number(0, 1).utf8(text);
        bytes[lengthAt] = shortLength(what, size - lengthAt - 1);
        return this;
    }

    FieldWriter shortString(Object what, Slice text) {
        return number(shortLength(what, text.length()), 1).raw(text);
    }

    FieldWriter sized(Slice content) {
        return number(content.length(), Integer.BYTES).raw(content);
    }

    FieldWriter sized(CharSequence text) {
        int start = startSized();
        return utf8(text).endSized(start);
    }

    /** Leaves room for a length, which {@link #endSized} fills in. */
    int startSized() {
        return number(0, Integer.BYTES).size;
    }

    FieldWriter endSized(int start) {
        written().putInt(start - Integer.BYTES, size - start);
        return this;
    }

    void truncate(int newSize) {
        size = newSize;
    }

    private FieldWriter utf8(CharSequence text) {
        reserve(Math.multiplyExact(text.length(), Utf8.MAX_BYTES_PER_CHAR));
        size = Utf8.encode(text, bytes, size);
        return this;
    }

    private void reserve(int count) {
        if (count > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, count), bytes.length * 2));
        }
    }

    private static byte shortLength(Object what, int length) {
        if (length > MAX_SHORT_STRING_BYTES) {
            throw new IllegalArgumentException(
                    what + " is " + length + " bytes long, and the limit is " + MAX_SHORT_STRING_BYTES);
        }
        return (byte) length;
    }
}
