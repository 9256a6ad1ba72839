package io.turnout.engine.internal.match;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.Utf8;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.concurrent.ThreadLocalRandom;

/** A reusable holder of a key or pattern, with spare bytes after it so that it can be read eight bytes at a time. */
public final class PaddedKey {
    public static final int MAX_LENGTH = 255;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long DOTS = 0x2E2E2E2E2E2E2E2EL;
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    // Clients choose patterns, so they must not be able to predict which ones collide.
    private static final long SEED = ThreadLocalRandom.current().nextLong();

    private final byte[] bytes = new byte[MAX_LENGTH * Utf8.MAX_BYTES_PER_CHAR + Long.BYTES];
    private int length;

    /** Returns the bytes of a pattern, or refuses one that is too long. */
    public static byte[] encodePattern(String pattern) {
        byte[] encoded = pattern.getBytes(UTF_8);
        checkLength("pattern", encoded.length);
        return encoded;
    }

    public PaddedKey set(CharSequence key) {
        if (key.length() > MAX_LENGTH) {
            throw tooLong("key", key.toString().getBytes(UTF_8).length);
        }
        length = checkLength("key", Utf8.encode(key, bytes, 0));
        return this;
    }

    public PaddedKey set(Slice key) {
        return set(key.array(), key.offset(), key.length());
    }

    public PaddedKey set(byte[] source, int offset, int count) {
        length = checkLength("key", count);
        System.arraycopy(source, offset, bytes, 0, count);
        return this;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    /** Returns a hash of the whole key, which differs from one run to the next. */
    public long hash() {
        return hash(0, length);
    }

    /** Returns the position of the first dot from {@code start} on, or else the length. */
    int wordEnd(int start) {
        for (int at = start; at < length; at += Long.BYTES) {
            long others = (long) LONGS.get(bytes, at) ^ DOTS;
            long dots = (others - LOW_BITS) & ~others & HIGH_BITS;
            if (dots != 0) {
                return Math.min(length, at + (Long.numberOfTrailingZeros(dots) >>> 3));
            }
        }
        return length;
    }

    /** Returns the eight bytes from {@code at}, which must all lie within the key. */
    long fullPiece(int at) {
        return (long) LONGS.get(bytes, at);
    }

    /** Returns a word's last zero to seven bytes with their count on top, so that no two words give equal pieces. */
    long lastPiece(int at, int count) {
        return (fullPiece(at) & ((1L << (count << 3)) - 1)) | ((long) count << 56);
    }

    long hash(int start, int end) {
        long hash = SEED;
        int at = start;
        for (; end - at >= Long.BYTES; at += Long.BYTES) {
            hash = mix(hash ^ fullPiece(at));
        }
        return mix(hash ^ lastPiece(at, end - at));
    }

    /** Tells whether the bytes from start to end are those that {@link #storePieces} put at {@code from}. */
    boolean equalsPieces(int start, int end, long[] pieces, int from) {
        int at = start;
        int piece = from;
        for (; end - at >= Long.BYTES; at += Long.BYTES) {
            if (pieces[piece++] != fullPiece(at)) {
                return false;
            }
        }
        return pieces[piece] == lastPiece(at, end - at);
    }

    /** Writes the bytes from start to end as pieces, and returns the index after them. */
    int storePieces(int start, int end, long[] pieces, int from) {
        int at = start;
        int piece = from;
        for (; end - at >= Long.BYTES; at += Long.BYTES) {
            pieces[piece++] = fullPiece(at);
        }
        pieces[piece] = lastPiece(at, end - at);
        return piece + 1;
    }

    /** Spreads a number's bits. */
    public static long mix(long value) {
        long product = value * GOLDEN_RATIO;
        return product ^ (product >>> 32);
    }

    public static int checkLength(String what, int length) {
        if (length > MAX_LENGTH) {
            throw tooLong(what, length);
        }
        return length;
    }

    private static IllegalArgumentException tooLong(String what, int length) {
        return new IllegalArgumentException(
                "the " + what + " is " + length + " bytes, over the limit of " + MAX_LENGTH + " bytes");
    }
}
