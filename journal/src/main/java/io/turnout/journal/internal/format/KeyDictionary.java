package io.turnout.journal.internal.format;

import static io.turnout.journal.internal.format.Bytes.getLong;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Numbers the keys that the writer meets, and starts afresh when it is full. A batch then holds each key once, and a
 * replay matches each key against its patterns once.
 */
final class KeyDictionary {
    private static final int SLOTS = 2 * Format.KEY_IDS;
    private static final int ID_BITS = 16;
    private static final int ID_MASK = (1 << ID_BITS) - 1;
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    /** Keys come from the network, so nobody may be able to make them collide. */
    private final long seed = ThreadLocalRandom.current().nextLong();
    /** Part of a key's hash and its id plus one, or 0. */
    private final int[] slots = new int[SLOTS];
    /** For each id, its key's offset in the arena times 256 plus its length. */
    private final int[] places = new int[Format.KEY_IDS];

    private final byte[] arena = new byte[64 * Format.KEY_IDS];
    private int arenaUsed;
    private int count;

    /** Returns the key's id, or the complement of it if the id stood for another key, or none, until now. */
    int idOf(byte[] bytes, int offset, int length) {
        long hash = hash(bytes, offset, length);
        int tag = (int) (hash >>> 16) & ~ID_MASK;
        int slot = home(hash);
        for (int entry = slots[slot]; entry != 0; entry = slots[slot]) {
            int id = (entry & ID_MASK) - 1;
            if ((entry & ~ID_MASK) == tag && holds(places[id], bytes, offset, length)) {
                return id;
            }
            slot = (slot + 1) & (SLOTS - 1);
        }
        if (count == Format.KEY_IDS || arenaUsed + length > arena.length) {
            Arrays.fill(slots, 0);
            count = 0;
            arenaUsed = 0;
            slot = home(hash);
        }
        System.arraycopy(bytes, offset, arena, arenaUsed, length);
        places[count] = arenaUsed << 8 | length;
        arenaUsed += length;
        slots[slot] = tag | (count + 1);
        return ~count++;
    }

    private static int home(long hash) {
        return (int) (hash >>> 48) & (SLOTS - 1);
    }

    private long hash(byte[] bytes, int offset, int length) {
        long hash = seed + length;
        if (length < Long.BYTES) {
            for (int at = offset; at < offset + length; at++) {
                hash = Long.rotateLeft(hash, 8) ^ (bytes[at] & 0xFF);
            }
        } else {
            int lastWord = offset + length - Long.BYTES;
            for (int at = offset; at < lastWord; at += Long.BYTES) {
                hash = Long.rotateLeft((hash ^ getLong(bytes, at)) * MULTIPLIER, 29);
            }
            hash ^= getLong(bytes, lastWord);
        }
        return (hash ^ (hash >>> 32)) * MULTIPLIER;
    }

    private boolean holds(int place, byte[] bytes, int offset, int length) {
        int start = place >>> 8;
        if ((place & 0xFF) != length || length < Long.BYTES) {
            return Arrays.equals(arena, start, start + (place & 0xFF), bytes, offset, offset + length);
        }
        int last = length - Long.BYTES; // by words, which on keys takes half the time of the library's comparison
        long difference = getLong(arena, start + last) ^ getLong(bytes, offset + last);
        for (int at = 0; at < last; at += Long.BYTES) {
            difference |= getLong(arena, start + at) ^ getLong(bytes, offset + at);
        }
        return difference == 0;
    }
}
