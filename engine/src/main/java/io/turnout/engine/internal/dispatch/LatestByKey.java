package io.turnout.engine.internal.dispatch;

import org.jspecify.annotations.Nullable;

/** Finds the newest waiting entry of a key: a hash table chained through the entries. Guarded by the mailbox. */
final class LatestByKey {
    private @Nullable Entry[] buckets = new Entry[16];
    private int size;

    int size() {
        return size;
    }

    /** Makes the entry its key's newest, and returns the one that was. */
    @Nullable
    Entry put(Entry entry) {
        Entry older = buckets[bucketOf(entry)];
        while (older != null && !older.hasKeyOf(entry)) {
            older = older.nextInBucket;
        }
        if (older != null) {
            remove(older);
        }
        if (++size > buckets.length) {
            grow();
        }
        link(entry);
        return older;
    }

    void remove(Entry entry) {
        if (!entry.indexed) {
            return;
        }
        entry.indexed = false;
        size--;
        Entry before = null;
        for (Entry at = buckets[bucketOf(entry)]; at != null && at != entry; at = at.nextInBucket) {
            before = at;
        }
        if (before == null) {
            buckets[bucketOf(entry)] = entry.nextInBucket;
        } else {
            before.nextInBucket = entry.nextInBucket;
        }
    }

    private void link(Entry entry) {
        entry.indexed = true;
        entry.nextInBucket = buckets[bucketOf(entry)];
        buckets[bucketOf(entry)] = entry;
    }

    private void grow() {
        @Nullable Entry[] old = buckets;
        buckets = new Entry[2 * old.length];
        for (Entry chain : old) {
            for (Entry entry = chain, next; entry != null; entry = next) {
                next = entry.nextInBucket;
                link(entry);
            }
        }
    }

    private int bucketOf(Entry entry) {
        return entry.keyHash & (buckets.length - 1);
    }
}
