package io.turnout.engine.internal.dispatch;

import io.turnout.engine.spi.EventView;
import java.util.ArrayDeque;
import org.agrona.BitUtil;

/** Reuses a mailbox's entries and their storage. For the feeder's thread. */
final class EntryPool {
    private static final int LEAST_STORAGE = 128;
    private static final int ORDINARY_STORAGE = 1024;

    private final ArrayDeque<Entry> spare = new ArrayDeque<>();
    private final long keptBytes;
    private long storageBytes;

    /** Creates a pool that gives up large storage while it holds more than this. */
    EntryPool(long keptBytes) {
        this.keptBytes = keptBytes;
    }

    Entry copyOf(EventView event) {
        Entry entry = spare.isEmpty() ? new Entry() : spare.pop();
        if (entry.storage.length < Math.max(1, event.size())) {
            int size = Math.max(LEAST_STORAGE, event.size());
            setStorage(entry, new byte[BitUtil.align(size, Integer.highestOneBit(size) / 4)]);
        }
        entry.event.copyFrom(event, entry.storage, 0);
        return entry;
    }

    void giveBack(Entry entry) {
        if (storageBytes > keptBytes && entry.storage.length > ORDINARY_STORAGE) {
            storageBytes -= entry.storage.length;
        } else {
            spare.push(entry);
        }
    }

    private void setStorage(Entry entry, byte[] storage) {
        storageBytes += storage.length - entry.storage.length;
        entry.storage = storage;
    }
}
