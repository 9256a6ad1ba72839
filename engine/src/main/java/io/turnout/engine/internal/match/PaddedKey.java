package io.turnout.engine.internal.match;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.spi.bytes.ByteRange;
import io.turnout.engine.spi.bytes.Slices;
import io.turnout.engine.spi.bytes.Utf8;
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
    private static final long OTHER_SEED = ThreadLocalRandom.current().nextLong() | 1;

    private final byte[] bytes = new byte[MAX_LENGTH * Utf8.MAX_BYTES_PER_CHAR + Long.BYTES];
    private int length;
    private long digest;

    /** Returns the bytes of a pattern, or refuses one that is too long. */
    public static byte[] encodePattern(String pattern) {
        byte[] encoded = Utf8.bytesOf(pattern);
        checkLength("pattern", encoded.length);
        return encoded;
    }

    public PaddedKey set(CharSequence key) {
        if (key.length() > MAX_LENGTH) {
            throw tooLong("key", key.toString().getBytes(UTF_8).length);
        }
        return end(checkLength("key", Utf8.encode(key, bytes, 0)));
    }

    public PaddedKey set(ByteRange key) {
        return set(Slices.array(key), Slices.offset(key), key.length());
    }

    public PaddedKey set(byte[] source, int offset, int count) {
        System.arraycopy(source, offset, bytes, 0, checkLength("key", count));
        return end(count);
    }

    /** Makes this a key of seven bytes, the most that a trie keeps in place, from a hash. */
    public PaddedKey setHash(long hash) {
        LONGS.set(bytes, 0, hash);
        return end(Long.BYTES - 1);
    }

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    /** Returns a hash of the whole key, which differs from one run to the next. */
    public long hash() {
        return hash(digest());
    }

    long digest() {
        if (digest == 0) {
            digest = digest(0, length);
        }
        return digest;
    }

    /** Returns the position of the first dot from {@code start} on, or else the length. */
    int wordEnd(int start) {
        for (int at = start; ; at += Long.BYTES) {
            int before = bytesBeforeDot(fullPiece(at));
            if (before < Long.BYTES) {
                return at + before;
            }
        }
    }

    /** Returns how many of a piece's bytes come before its first dot: eight if it has none. */
    static int bytesBeforeDot(long piece) {
        long others = piece ^ DOTS;
        return Long.numberOfTrailingZeros((others - LOW_BITS) & ~others & HIGH_BITS) >>> 3;
    }

    /** Returns the eight bytes from {@code at}. */
    long fullPiece(int at) {
        return (long) LONGS.get(bytes, at);
    }

    /** Returns a word's last zero to seven bytes under their count plus one, which no other word, nor blank memory, equals. */
    static long lastPiece(long piece, int count) {
        return (piece & ((1L << (count << 3)) - 1)) | ((count + 1L) << 56);
    }

    /** Returns a word's last piece if that is all of it, and otherwise a digest of it that no such piece equals. */
    long digest(int start, int end) {
        if (end - start < Long.BYTES) {
            return lastPiece(fullPiece(start), end - start);
        }
        long sum = OTHER_SEED * (end - start);
        int last = Math.max(start, end - 2 * Long.BYTES);
        for (int at = start; at < last; at += 2 * Long.BYTES) {
            sum = fold(fullPiece(at) ^ SEED, fullPiece(at + Long.BYTES) ^ sum);
        }
        return fold(fullPiece(last) ^ SEED, fullPiece(end - Long.BYTES) ^ sum) | Long.MIN_VALUE;
    }

    /** Returns a hash of a number, which differs from one run to the next. */
    public static long hash(long digest) {
        return mix(digest ^ SEED);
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
        return pieces[piece] == lastPiece(fullPiece(at), end - at);
    }

    /** Writes the bytes from start to end as pieces, and returns the index after them. */
    int storePieces(int start, int end, long[] pieces, int from) {
        int at = start;
        int piece = from;
        for (; end - at >= Long.BYTES; at += Long.BYTES) {
            pieces[piece++] = fullPiece(at);
        }
        pieces[piece] = lastPiece(fullPiece(at), end - at);
        return piece + 1;
    }

    /** Spreads a number's bits. */
    public static long mix(long value) {
        return fold(value, GOLDEN_RATIO);
    }

    private static long fold(long one, long other) {
        return (one * other) ^ Math.multiplyHigh(one, other);
    }

    private PaddedKey end(int count) {
        bytes[count] = '.'; // so that the last word ends like the others
        length = count;
        digest = 0;
        return this;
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
