package io.turnout.broker.internal.store;

import io.turnout.journal.spi.RecordLog;
import org.jspecify.annotations.Nullable;

/**
 * Tells retention what the queues still need, and moves old messages out of its way. Copying is paid for by new traffic,
 * so that a backlog which never drains cannot keep the disk busy by itself.
 */
final class Reclaimer {
    /** Old messages are worth copying when they are at most this share of the events that they hold up. */
    private static final int SPARSE_ONE_IN = 4;

    private static final int FEW_ENTRIES = 64;
    private static final long FIRST_CREDIT_BYTES = 64L << 20;
    private static final long MOST_CREDIT_BYTES = 1L << 30;
    private static final long SHORTEST_PAUSE_MILLIS = 250;
    private static final long ENTRIES_PER_PAUSE_MILLI = 2000;

    private final Storage storage;
    private final QueueSource queues;
    private final RecordLog records;
    // A round looks at what is needed, may then copy, and after copying looks again.
    private @Nullable Needs survey;
    private @Nullable CopyForward pass;
    private boolean hasCopied;
    private long belowSequence;
    private long belowTicket;
    private long creditBytes = FIRST_CREDIT_BYTES;
    private long notBeforeMillis;

    Reclaimer(Storage storage, QueueSource queues, RecordLog records) {
        this.storage = storage;
        this.queues = queues;
        this.records = records;
    }

    void onTraffic(int bytes) {
        creditBytes = Math.min(MOST_CREDIT_BYTES, creditBytes + bytes / SPARSE_ONE_IN);
    }

    long nextMillis() {
        return survey != null || pass != null || hasCopied || isHeldUp() ? notBeforeMillis : Arrival.FOR_EVER;
    }

    void step() {
        if (storage.clock.millis() < nextMillis()) {
            return;
        }
        if (pass != null) {
            copy(pass);
            return;
        }
        if (survey == null) {
            belowSequence = records.reclaimableBelowSequence();
            belowTicket = records.reclaimableBelowTicket();
            survey = new Needs(queues.contents(), queues.position() + 1, records.writtenTicket() + 1, belowSequence);
        }
        if (survey.step()) {
            Needs needs = survey;
            survey = null;
            hold(needs);
            decide(needs);
        }
    }

    /**
     * Moves the hold up to what is needed, in one go.
     *
     * @param running whether events that have yet to be read, and copies yet to be made, may be needed too
     */
    void holdNow(boolean running) {
        Needs needs = running
                ? new Needs(queues.contents(), queues.position() + 1, records.writtenTicket() + 1, RecordLog.NONE)
                : new Needs(queues.contents(), Long.MAX_VALUE, Long.MAX_VALUE, RecordLog.NONE);
        needs.finish();
        hold(needs);
    }

    private void hold(Needs needs) {
        storage.log().flush();
        records.hold(needs.firstSequence(), needs.firstTicket());
        storage.close(); // its cursors may have files open that are about to go
    }

    private void decide(Needs needs) {
        boolean oldEvents = needs.oldEntries() > 0;
        boolean sparse =
                needs.oldEntries() <= Math.max(FEW_ENTRIES, (belowSequence - needs.firstSequence()) / SPARSE_ONE_IN);
        if (!hasCopied && creditBytes > 0 && (oldEvents ? sparse : needs.firstTicket() < belowTicket)) {

            pass = new CopyForward(storage, queues.contents(), belowSequence, belowTicket);
        } else {
            hasCopied = false;
            notBeforeMillis =
                    storage.clock.millis() + SHORTEST_PAUSE_MILLIS + needs.entries() / ENTRIES_PER_PAUSE_MILLI;
        }
    }

    private void copy(CopyForward copying) {
        boolean affordable = creditBytes > 0 && !records.isDiskShort();
        if (affordable && !records.hasRoom()) {
            notBeforeMillis = storage.clock.millis() + 1;
        } else if (!affordable || copying.step()) {
            copying.abandon();
            pass = null;
            hasCopied = true;
        }
        creditBytes -= copying.takeWritten();
    }

    private boolean isHeldUp() {
        return records.reclaimableBelowSequence() != RecordLog.NONE
                || records.reclaimableBelowTicket() != RecordLog.NONE;
    }
}
