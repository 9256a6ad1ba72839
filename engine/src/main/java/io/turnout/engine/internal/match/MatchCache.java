package io.turnout.engine.internal.match;

import java.util.Arrays;

/**
 * One thread's memory of where recent keys went, in a fixed half megabyte that it takes only once it has seen some
 * traffic. A key is stored the second time that it is seen, and while keys never repeat the cache mostly rests.
 */
public final class MatchCache {
    private static final int SLOTS = 1 << 14;
    /** Under 512 KiB, from where G1 may give an array a whole region. */
    private static final int ENTRY_LONGS = 60_000;

    private static final int KEYS_BEFORE_FIRST_USE = 256;
    private static final int MISSES_BEFORE_REST = 2 * SLOTS;
    private static final int REST_KEYS = 64 * MISSES_BEFORE_REST;
    private static final int MOST_IDS = 64;
    private static final int OFFSET_MASK = 0xFFFF;
    // An entry is the version, then the exchange and key length, then where the ids are and their count, then the key.
    private static final int HEADER_LONGS = 3;

    /**
     * The high half of a key's hash, and below it the offset of its entry, or 0 if it has been seen just once. A key
     * may have either slot of a pair; with one, a few in every hundred keys would push each other out for ever.
     */
    private int[] slots = {};

    private long[] entries = {};
    private int[] ids = {};
    private int entriesUsed = 1;
    private int idsUsed;
    private int missesInARow;
    private int rest = KEYS_BEFORE_FIRST_USE;

    /** Call first for each key. Returns false if this key should be matched without the cache. */
    public boolean isActive() {
        if (rest == 0) {
            return true;
        }
        if (--rest == 0 && slots.length == 0) {
            slots = new int[SLOTS];
            entries = new long[ENTRY_LONGS];
            ids = new int[SLOTS];
        }
        return false;
    }

    /** Fills the empty set and returns true, if this key was stored for this exchange under this version. */
    public boolean find(int exchangeId, long version, PaddedKey key, IdSet found) {
        int hash = (int) key.hash();
        int slot = slots[indexOf(hash)];
        int at = slot & OFFSET_MASK;
        if (((slot ^ hash) & ~OFFSET_MASK) != 0
                || at == 0
                || entries[at] != version
                || entries[at + 1] != Tables.pair(exchangeId, key.length())
                || !key.equalsPieces(0, key.length(), entries, at + HEADER_LONGS)) {
            return false;
        }
        missesInARow = 0;
        found.fill(ids, Tables.high(entries[at + 2]), Tables.low(entries[at + 2]));
        return true;
    }

    /** Tells the cache of a key that it did not have. */
    public void offer(int exchangeId, long version, PaddedKey key, IdSet found) {
        if (++missesInARow == MISSES_BEFORE_REST) {
            missesInARow = 0;
            rest = REST_KEYS;
        }
        int hash = (int) key.hash();
        int tag = hash & ~OFFSET_MASK;
        int index = indexOf(hash);
        if ((slots[index] & ~OFFSET_MASK) != tag) {
            slots[index] = slots[index ^ 1];
            slots[index ^ 1] = tag;
        } else {
            boolean seenOnce = slots[index] == tag;
            slots[index] = tag | (seenOnce && found.size() <= MOST_IDS ? store(exchangeId, version, key, found) : 0);
        }
    }

    /** Returns the key's slot, or if it has none, the older of the two that it may take. */
    private int indexOf(int hash) {
        int newer = hash & (SLOTS - 2);
        return ((slots[newer] ^ hash) & ~OFFSET_MASK) == 0 ? newer : newer ^ 1;
    }

    private int store(int exchangeId, long version, PaddedKey key, IdSet found) {
        if (entriesUsed + HEADER_LONGS + key.length() / Long.BYTES >= ENTRY_LONGS
                || idsUsed + found.size() > ids.length) {
            Arrays.fill(slots, 0);
            entriesUsed = 1;
            idsUsed = 0;
        }
        int at = entriesUsed;
        entries[at] = version;
        entries[at + 1] = Tables.pair(exchangeId, key.length());
        entries[at + 2] = Tables.pair(idsUsed, found.size());
        entriesUsed = key.storePieces(0, key.length(), entries, at + HEADER_LONGS);
        System.arraycopy(found.ids(), 0, ids, idsUsed, found.size());
        idsUsed += found.size();
        return at;
    }
}
