package io.turnout.engine.spi.bytes;

import java.nio.charset.StandardCharsets;

/** UTF-8 without garbage, which the JDK's encoders cannot offer for any {@link CharSequence}. */
public final class Utf8 {
    /** The most bytes that one {@code char} takes. */
    public static final int MAX_BYTES_PER_CHAR = 3;

    private Utf8() {}

    /**
     * Writes the text and returns where it ends. The target needs {@link #MAX_BYTES_PER_CHAR} bytes for each char.
     *
     * @throws IllegalArgumentException if the text holds half a surrogate pair, which has no encoding
     */
    public static int encode(CharSequence text, byte[] target, int offset) {
        int length = text.length();
        int index = 0;
        for (; index < length; index++) {
            char c = text.charAt(index);
            if (c >= 0x80) {
                return encodeBeyondAscii(text, index, target, offset + index);
            }
            target[offset + index] = (byte) c;
        }
        return offset + index;
    }

    /** As {@link String#getBytes}, but refuses half a surrogate pair where that would write a question mark. */
    public static byte[] bytesOf(String text) {
        for (int index = 0; index < text.length(); ) {
            index += Character.charCount(codePointAt(text, index));
        }
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** Tells whether the bytes are the encoding of the text. */
    public static boolean matches(CharSequence text, byte[] bytes, int offset, int length) {
        int at = offset;
        int end = offset + length;
        for (int index = 0; index < text.length(); ) {
            int codePoint = Character.codePointAt(text, index);
            int size = sizeOf(codePoint);
            for (int part = 0; part < size; part++) {
                if (at == end || bytes[at++] != byteOf(codePoint, size, part)) {
                    return false;
                }
            }
            index += Character.charCount(codePoint);
        }
        return at == end;
    }

    private static int encodeBeyondAscii(CharSequence text, int from, byte[] target, int offset) {
        int at = offset;
        for (int index = from; index < text.length(); ) {
            int codePoint = codePointAt(text, index);
            int size = sizeOf(codePoint);
            for (int part = 0; part < size; part++) {
                target[at++] = byteOf(codePoint, size, part);
            }
            index += Character.charCount(codePoint);
        }
        return at;
    }

    private static int codePointAt(CharSequence text, int index) {
        int codePoint = Character.codePointAt(text, index);
        if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
            throw new IllegalArgumentException("the text has half a surrogate pair at index " + index);
        }
        return codePoint;
    }

    private static int sizeOf(int codePoint) {
        return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
    }

    private static byte byteOf(int codePoint, int size, int part) {
        if (size == 1) {
            return (byte) codePoint;
        }
        int bits = codePoint >> (6 * (size - 1 - part));
        return (byte) (part == 0 ? (0xFF00 >> size) | bits : 0x80 | (bits & 0x3F));
    }
}
