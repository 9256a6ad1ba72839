package io.turnout.journal.spi;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.Matches;
import io.turnout.journal.JournalException;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The broker's side of the journal. One thread at a time uses it. Only {@link #recover} waits or allocates.
 *
 * <p>Each record gets a ticket. Tickets rise, with gaps where the journal has added records of its own, and stay valid across
 * restarts. A crash loses only a
 * tail of the records, whose tickets are then given out again, and never keeps a record without the events before it.
 */
public interface RecordLog extends AutoCloseable {
    /** Stands for no sequence or no ticket in a request. */
    long NONE = -1;

    /** Takes one record. The payload is valid during the call alone. */
    @FunctionalInterface
    interface Visitor {
        void onRecord(RecordKind kind, long ticket, long afterSequence, Slice payload);

        /** Is shown the {@link RecordKind#TOPOLOGY} records before any is taken, perhaps with some that are older. */
        default void preview(long ticket, Slice payload) {}
    }

    /**
     * Reads the parts of the latest whole checkpoint, and then every other record since it began; or all records, if
     * there is none. The parts of a checkpoint that was never ended are left out. Call it before the first append.
     */
    void recover(Visitor visitor);

    /**
     * Copies a record of any size and returns its ticket. It never refuses, but see {@link #hasRoom}. It is written
     * within a few milliseconds, or at once on request. A record costs 13 bytes, so one for many messages is best.
     *
     * @param afterSequence a sequence that the engine has given out, whose event is written first, or {@link #NONE}
     */
    long append(RecordKind kind, long afterSequence, byte[] payload, int offset, int length);

    /** Tells whether the journal records this event of the ring. */
    boolean isRecorded(EventView event, Matches matches);

    /** Tells whether few enough records wait in memory. While this is false, take no more publishes. */
    boolean hasRoom();

    /** Starts a checkpoint: {@link RecordKind#CHECKPOINT} records, with any others between them. */
    void beginCheckpoint(long afterSequence);

    /** Ends the checkpoint and asks for a sync, after which recovery starts from it. Returns the ticket to wait for. */
    long endCheckpoint();

    /**
     * Tells whether so much has been written since the last checkpoint that it slows a restart or holds up retention,
     * which never deletes a record that {@link #recover} would read.
     */
    boolean checkpointDue();

    /** Asks to be woken when all up to this sequence and this ticket is on disk. Requests share syncs. */
    void requestSync(long sequence, long ticket);

    /** Asks to be woken when cursors can read all up to this sequence and this ticket. */
    void requestWrite(long sequence, long ticket);

    /**
     * Says that the queues are recovered, and get the events after this one. From now until this log closes, no event
     * counts as committed before {@link #queuedUpTo} has covered it.
     */
    void openQueues(long lastSequence);

    /**
     * Says that every event up to this sequence has been offered to its queues, and that their entries are in the records
     * up to this ticket.
     */
    void queuedUpTo(long sequence, long ticket);

    /** Returns the sequence up to which the events, and their entries in queues, are on disk. */
    long committedSequence();

    /**
     * Says that the queues are about to close, and returns the last event that they must still take. Their bindings are to stay,
     * so that waiting for a later event that is routed to them throws.
     *
     * @param removeBindings run when the next log opens
     */
    long closeQueues(LongSupplier lastSequence, Runnable removeBindings);

    /** Says, just before closing, that no durable queue is left to miss the events that follow. */
    void noteNoQueues();

    long syncedSequence();

    long syncedTicket();

    long writtenTicket();

    /**
     * Has retention keep the events from this sequence on and the records from this ticket on, in place of the last
     * hold. {@link Long#MAX_VALUE} keeps none. A lower hold applies at once, and a higher one when every record appended
     * so far is synced, since a crash before that would bring the old need back. It stays in force across restarts, so
     * set it after {@link #recover}.
     */
    void hold(long sequence, long ticket);

    /**
     * Returns what retention would delete, now or soon, but for the hold. Each element is a run of the oldest files,
     * and has one more file than the element before it. If any is due, the runs that are not yet due follow.
     */
    List<HeldFiles> heldFiles();

    /**
     * Counts the times that retention has asked for the hold to be brought up to date: when a file is finished, and when
     * {@link #heldFiles} changes. A journal with no limit never asks.
     */
    long holdRequests();

    /** Tells whether free space is under the floor. While it is, take no more publishes. */
    boolean isDiskShort();

    /** Tells whether the hold keeps files that must go now, or free space will fall under the floor if it has not yet. */
    boolean isHoldFillingDisk();

    /** Returns what stopped the journal for good, such as a failed sync. Nothing more will be synced after it. */
    @Nullable
    JournalException failure();

    /** Closes for a broker that has failed. Until another one starts, waiting for an event that it had not queued throws. */
    void abandon(Error cause);

    /** Stops the wake-ups. What was appended is still written, and synced when the journal closes. */
    @Override
    void close();
}
