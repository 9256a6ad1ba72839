package io.turnout.codec.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns an enum's constants into bytes and back, a word at a time. A name has at most 16 bytes. */
final class Vocabulary<E extends Enum<E>> {
    /** How far past a name's start {@link #find} reads and {@link #write} writes. */
    static final int SPAN = 3 * Long.BYTES;

    static final int UNKNOWN = -1;

    /** Enough that no two names share a slot. */
    private static final int SLOTS = 512;

    private final E[] constants;
    private final Spelling[] byCode;
    private final @Nullable Spelling[] bySlot = new Spelling[SLOTS];

    /** A name and its terminator as words. The masks pick out the name, which fits the first two. */
    private record Spelling(int code, int length, long first, long second, long third, long mask1, long mask2) {}

    Vocabulary(E[] constants, char terminator) {
        this.constants = constants;
        byCode = new Spelling[constants.length];
        for (E constant : constants) {
            int length = constant.toString().length();
            byte[] name = Arrays.copyOf((constant.toString() + terminator).getBytes(US_ASCII), SPAN);
            byte[] mask = new byte[2 * Long.BYTES];
            Arrays.fill(mask, 0, length, (byte) -1);
            int slot = slotOf(name, 0, length);
            if (bySlot[slot] != null) {
                throw new IllegalArgumentException(constant + " shares a slot, so slotOf must change");
            }
            bySlot[slot] = byCode[code(constant)] = new Spelling(
                    code(constant),
                    length,
                    Words.get(name, 0),
                    Words.get(name, Long.BYTES),
                    Words.get(name, 2 * Long.BYTES),
                    Words.get(mask, 0),
                    Words.get(mask, Long.BYTES));
        }
    }

    @SuppressWarnings("EnumOrdinal") // codes never leave the process
    static int code(Enum<?> constant) {
        return constant.ordinal();
    }

    /** Returns the code of the constant with this name, or {@link #UNKNOWN}. */
    int find(byte[] bytes, int offset, int length) {
        Spelling spelling = bySlot[slotOf(bytes, offset, length)];
        if (spelling == null || spelling.length() != length) {
            return UNKNOWN;
        }
        long first = (Words.get(bytes, offset) ^ spelling.first()) & spelling.mask1();
        long second = (Words.get(bytes, offset + Long.BYTES) ^ spelling.second()) & spelling.mask2();
        return (first | second) == 0 ? spelling.code() : UNKNOWN;
    }

    @Nullable
    E constant(int code) {
        return code == UNKNOWN ? null : constants[code];
    }

    /** Writes the name and its terminator, and returns where they end. */
    int write(E constant, byte[] target, int offset) {
        Spelling spelling = byCode[code(constant)];
        Words.put(target, offset, spelling.first());
        Words.put(target, offset + Long.BYTES, spelling.second());
        Words.put(target, offset + 2 * Long.BYTES, spelling.third());
        return offset + spelling.length() + 1;
    }

    private static int slotOf(byte[] bytes, int offset, int length) {
        return (bytes[offset] * 2 + bytes[offset + length / 2] + (length << 4)) & (SLOTS - 1);
    }
}
