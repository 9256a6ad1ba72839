package io.turnout.journal.internal.write;

import io.turnout.journal.internal.store.State;
import io.turnout.journal.spi.RecordLog;

/**
 * What the broker needs kept, and what retention would like of it in turn. A need ends only when the records that ended
 * it are on disk. Safe for any thread.
 */
final class Holds {
    /** A hold, and the last record appended before it was set. */
    private static final class Hold {
        long sequence;
        long ticket;
        long afterTicket;
    }

    volatile long reclaimableBelowSequence = RecordLog.NONE;
    volatile long reclaimableBelowTicket = RecordLog.NONE;
    /** Retention is held up, or soon will be, unless a checkpoint starts after this ticket. */
    volatile long checkpointWantedAfter = RecordLog.NONE;

    private final State state;
    private final Hold latest = new Hold();
    /** The next to apply. Later ones do not replace it, or a hold that keeps rising would never apply. */
    private final Hold next = new Hold();

    private long checkpointBegin;
    private long checkpointEnd = Long.MAX_VALUE;

    Holds(State state) {
        this.state = state;
        latest.sequence = state.holdSequence;
        latest.ticket = state.holdTicket;
        next.sequence = latest.sequence;
        next.ticket = latest.ticket;
    }

    synchronized void hold(long sequence, long ticket, long afterTicket) {
        latest.sequence = sequence;
        latest.ticket = ticket;
        latest.afterTicket = afterTicket;
        next.sequence = Math.min(next.sequence, sequence);
        next.ticket = Math.min(next.ticket, ticket);
        if (sequence < state.holdSequence) {
            state.holdSequence = sequence;
        }
        if (ticket < state.holdTicket) {
            state.holdTicket = ticket;
        }
    }

    synchronized void checkpointed(long beginTicket, long endTicket) {
        checkpointBegin = beginTicket;
        checkpointEnd = endTicket;
    }

    /** Applies what waited for these records, and tells whether retention may now have more to do. */
    synchronized boolean settle(long syncedTicket) {
        boolean checkpointed = checkpointEnd <= syncedTicket;
        if (checkpointed) {
            state.checkpointTicket = checkpointBegin;
            checkpointEnd = Long.MAX_VALUE;
        }
        Hold due = latest.afterTicket <= syncedTicket ? latest : next;
        if (due.afterTicket > syncedTicket) {
            return checkpointed;
        }
        boolean rose = due.sequence > state.holdSequence || due.ticket > state.holdTicket;
        state.holdSequence = due.sequence;
        state.holdTicket = due.ticket;
        next.sequence = latest.sequence;
        next.ticket = latest.ticket;
        next.afterTicket = latest.afterTicket;
        return checkpointed || (rose && isHoldingUp());
    }

    boolean isHoldingUp() {
        return reclaimableBelowSequence != RecordLog.NONE || reclaimableBelowTicket != RecordLog.NONE;
    }
}
