package io.turnout.engine.internal.publish;

import io.turnout.engine.internal.match.IdSet;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.ring.Address;
import java.util.Arrays;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * One thread's {@link Address}es of the strings that it publishes under again and again, which spares it encoding and
 * hashing them. It has a fixed size, and when full keeps what it has until that has served badly for long.
 */
final class TextCache {
    static final int ABSENT = -1;

    private static final int SLOTS = 1 << 14;
    private static final int BYTES = 480_000;
    private static final int LARGEST_ADDRESS = 256;
    private static final int MOST_PROBES = 4;
    private static final int REFUSALS_BEFORE_CLEARING = 64 * SLOTS;

    final byte[] addresses = new byte[BYTES];
    private final @Nullable String[] texts = new String[SLOTS];
    /** For each slot, the hash that it was stored under, and the offset of its address. */
    private final int[] notes = new int[2 * SLOTS];

    private int used;
    private int refusals;

    /** Returns the offset of the text's address, which may be of an old version. */
    int find(int exchangeId, String text) {
        int hash = hash(exchangeId, text);
        for (int probe = 0; probe < MOST_PROBES; probe++) {
            int slot = slot(hash, probe);
            if (notes[2 * slot] == hash && text.equals(texts[slot])) {
                return notes[2 * slot + 1];
            }
        }
        return ABSENT;
    }

    void put(int exchangeId, String text, long version, IdSet matches, PaddedKey key) {
        int known = find(exchangeId, text);
        if (known != ABSENT && Address.hasMatches(addresses, known, matches)) {
            Address.setVersion(addresses, known, version);
            return;
        }
        int size = BitUtil.align(Address.size(matches.size(), key.length()), Long.BYTES);
        if (size > LARGEST_ADDRESS) {
            return;
        }
        int hash = hash(exchangeId, text);
        for (int probe = 0; probe < MOST_PROBES && used + size <= BYTES; probe++) {
            int slot = slot(hash, probe);
            if (texts[slot] == null || (known != ABSENT && notes[2 * slot + 1] == known)) {
                texts[slot] = text;
                notes[2 * slot] = hash;
                notes[2 * slot + 1] = used;
                Address.write(addresses, used, version, matches, key);
                used += size;
                return;
            }
        }
        if (++refusals == REFUSALS_BEFORE_CLEARING) {
            Arrays.fill(texts, null);
            used = 0;
            refusals = 0;
        }
    }

    /** For one text, no two exchanges give the same hash. */
    private static int hash(int exchangeId, String text) {
        return (text.hashCode() + exchangeId * 0x7FEB352D) * 0x9E3779B1;
    }

    private static int slot(int hash, int probe) {
        return ((hash >>> 18) + probe) & (SLOTS - 1);
    }
}
