package io.turnout.engine.internal.dispatch;

import org.jspecify.annotations.Nullable;

/** Entries in the order of their sequences, any of which can be taken out. Guarded by its mailbox. */
final class EntryQueue {
    /** Entries up to this sequence are in the round being handled, and are no longer replaced. */
    long roundEnd = -1;

    private @Nullable Entry first;
    private @Nullable Entry last;
    private volatile boolean empty = true;

    /** Safe without the mailbox's monitor. */
    boolean isEmpty() {
        return empty;
    }

    @Nullable
    Entry first() {
        return first;
    }

    void beginRoundIfDue() {
        if (first != null && last != null && first.event.sequence() > roundEnd) {
            roundEnd = last.event.sequence();
        }
    }

    void add(Entry entry) {
        entry.queue = this;
        entry.previous = last;
        entry.next = null;
        if (last == null) {
            first = entry;
            empty = false;
        } else {
            last.next = entry;
        }
        last = entry;
    }

    void remove(Entry entry) {
        if (entry.previous == null) {
            first = entry.next;
        } else {
            entry.previous.next = entry.next;
        }
        if (entry.next == null) {
            last = entry.previous;
        } else {
            entry.next.previous = entry.previous;
        }
        if (first == null) {
            empty = true;
        }
    }
}
