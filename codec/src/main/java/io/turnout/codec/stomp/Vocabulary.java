package io.turnout.codec.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns an enum's constants into bytes and back, two words at a time. A name and its terminator fit 24 bytes. */
final class Vocabulary<E extends Enum<E>> {
    /** How far past a name's start {@link #find} reads and {@link #write} writes. */
    static final int SPAN = 3 * Long.BYTES;

    static final int UNKNOWN = -1;

    private static final int LONGEST = 2 * Long.BYTES;
    private static final int SLOT_BITS = 8;
    private static final int SLOT_MASK = (1 << SLOT_BITS) - 1;

    private final E[] constants;
    private final int[] lengths;
    private final long[] words;
    private final byte[] slots = new byte[1 << SLOT_BITS];

    Vocabulary(E[] constants, char terminator) {
        this.constants = constants;
        lengths = new int[constants.length];
        words = new long[3 * constants.length];
        Arrays.fill(slots, (byte) UNKNOWN);
        for (E constant : constants) {
            int code = code(constant);
            byte[] name = (constant.toString() + terminator).getBytes(US_ASCII);
            byte[] padded = Arrays.copyOf(name, SPAN);
            lengths[code] = name.length - 1;
            for (int word = 0; word < 3; word++) {
                words[3 * code + word] = Words.get(padded, word * Long.BYTES);
            }
            int slot = slotOf(words[3 * code] & lowBytes(lengths[code]), lengths[code]);
            while (slots[slot] != UNKNOWN) {
                slot = (slot + 1) & SLOT_MASK;
            }
            slots[slot] = (byte) code;
        }
    }

    @SuppressWarnings("EnumOrdinal") // codes never leave the process
    static int code(Enum<?> constant) {
        return constant.ordinal();
    }

    /** Returns the code of the constant with this name, or {@link #UNKNOWN}. */
    int find(byte[] bytes, int offset, int length) {
        if (length > LONGEST) {
            return UNKNOWN;
        }
        long firstMask = lowBytes(length);
        long secondMask = lowBytes(Math.max(0, length - Long.BYTES));
        long first = Words.get(bytes, offset) & firstMask;
        long second = Words.get(bytes, offset + Long.BYTES) & secondMask;
        for (int slot = slotOf(first, length); ; slot = (slot + 1) & SLOT_MASK) {
            int code = slots[slot];
            if (code == UNKNOWN
                    || (lengths[code] == length
                            && (words[3 * code] & firstMask) == first
                            && (words[3 * code + 1] & secondMask) == second)) {
                return code;
            }
        }
    }

    @Nullable
    E constant(int code) {
        return code == UNKNOWN ? null : constants[code];
    }

    /** Writes the name and its terminator, and returns where they end. */
    int write(E constant, byte[] target, int offset) {
        int code = code(constant);
        Words.put(target, offset, words[3 * code]);
        Words.put(target, offset + Long.BYTES, words[3 * code + 1]);
        Words.put(target, offset + 2 * Long.BYTES, words[3 * code + 2]);
        return offset + lengths[code] + 1;
    }

    private static long lowBytes(int count) {
        return count >= Long.BYTES ? -1 : (1L << (count * Byte.SIZE)) - 1;
    }

    private static int slotOf(long firstWord, int length) {
        return (int) (((firstWord + length) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS));
    }
}
