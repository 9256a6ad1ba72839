package io.turnout.engine.internal.dispatch;

import org.jspecify.annotations.Nullable;

/** Finds the newest waiting letter of a key: a hash table chained through the letters. Guarded by the mailbox. */
final class LatestByKey {
    private @Nullable Letter[] buckets = new Letter[16];
    private int size;

    int size() {
        return size;
    }

    /** Makes the letter its key's newest, and returns the one that was. */
    @Nullable
    Letter put(Letter letter) {
        Letter older = buckets[bucketOf(letter)];
        while (older != null && !older.hasKeyOf(letter)) {
            older = older.nextInBucket;
        }
        if (older != null) {
            remove(older);
        }
        if (++size > buckets.length) {
            grow();
        }
        link(letter);
        return older;
    }

    void remove(Letter letter) {
        if (!letter.indexed) {
            return;
        }
        letter.indexed = false;
        size--;
        Letter before = null;
        for (Letter at = buckets[bucketOf(letter)]; at != null && at != letter; at = at.nextInBucket) {
            before = at;
        }
        if (before == null) {
            buckets[bucketOf(letter)] = letter.nextInBucket;
        } else {
            before.nextInBucket = letter.nextInBucket;
        }
    }

    private void link(Letter letter) {
        letter.indexed = true;
        letter.nextInBucket = buckets[bucketOf(letter)];
        buckets[bucketOf(letter)] = letter;
    }

    private void grow() {
        @Nullable Letter[] old = buckets;
        buckets = new Letter[2 * old.length];
        for (Letter chain : old) {
            for (Letter letter = chain, next; letter != null; letter = next) {
                next = letter.nextInBucket;
                link(letter);
            }
        }
    }

    private int bucketOf(Letter letter) {
        return letter.keyHash & (buckets.length - 1);
    }
}
