package io.turnout.journal.internal.write;

import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.State;
import io.turnout.journal.spi.HeldFiles;
import io.turnout.journal.spi.RecordLog;
import java.util.List;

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

    /** Retention wants the events below this sequence gone, or is about to. */
    volatile long wantedBelowSequence;

    volatile List<HeldFiles> heldFiles = List.of();
    volatile long requests;
    /** The size of the latest checkpoint. */
    volatile long checkpointBytes;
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

    synchronized void request(List<HeldFiles> files) {
        heldFiles = files;
        requests++;
    }

    /** Tells whether the hold that is in force covers any of this file. */
    boolean keeps(Span file) {
        return (file.events > 0 && file.lastSequence >= state.holdSequence) || hasRecordsFrom(file, state.holdTicket);
    }

    /** Tells whether a broker's recovery would read any of this file. */
    boolean keepsForRecovery(Span file) {
        return state.hasBrokerRecords && hasRecordsFrom(file, state.checkpointTicket);
    }

    private static boolean hasRecordsFrom(Span file, long ticket) {
        return file.records > 0 && file.lastTicket >= ticket;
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
        return !heldFiles.isEmpty();
    }
}
