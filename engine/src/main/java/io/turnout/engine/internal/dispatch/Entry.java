package io.turnout.engine.internal.dispatch;

import io.turnout.engine.spi.EventView;
import org.jspecify.annotations.Nullable;

/** A reusable copy of an event in a mailbox, with the links of the lists that it is on. */
final class Entry {
    final EventView event = new EventView();
    byte[] storage = {};
    /** Set only where keys matter. */
    int keyHash;

    @Nullable
    EntryQueue queue;

    @Nullable
    Entry previous;

    @Nullable
    Entry next;

    @Nullable
    Entry nextInBucket;

    boolean indexed;

    boolean hasKeyOf(Entry other) {
        return keyHash == other.keyHash
                && event.key().contentEquals(other.event.key())
                && event.exchange().equals(other.event.exchange())
                && event.virtualHost().equals(other.event.virtualHost());
    }
}
