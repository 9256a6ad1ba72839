package io.turnout.engine.internal.dispatch;

import org.jspecify.annotations.Nullable;

/** Letters in the order of their sequences, any of which can be taken out. Guarded by its mailbox. */
final class LetterQueue {
    /** Letters up to this sequence are in the round being handled, and are no longer replaced. */
    long roundEnd = -1;

    private @Nullable Letter first;
    private @Nullable Letter last;
    private volatile boolean empty = true;

    /** Safe without the mailbox's monitor. */
    boolean isEmpty() {
        return empty;
    }

    @Nullable
    Letter first() {
        return first;
    }

    void beginRoundIfDue() {
        if (first != null && last != null && first.event.sequence() > roundEnd) {
            roundEnd = last.event.sequence();
        }
    }

    void add(Letter letter) {
        letter.queue = this;
        letter.previous = last;
        letter.next = null;
        if (last == null) {
            first = letter;
            empty = false;
        } else {
            last.next = letter;
        }
        last = letter;
    }

    void remove(Letter letter) {
        if (letter.previous == null) {
            first = letter.next;
        } else {
            letter.previous.next = letter.next;
        }
        if (letter.next == null) {
            last = letter.previous;
        } else {
            letter.next.previous = letter.previous;
        }
        if (first == null) {
            empty = true;
        }
    }
}
