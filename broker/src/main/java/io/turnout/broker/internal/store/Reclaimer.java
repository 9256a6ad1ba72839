package io.turnout.broker.internal.store;

import io.turnout.journal.spi.HeldFiles;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells retention what the queues still need, and moves old messages out of its way. A round surveys the queues and moves
 * the hold, estimates what copying would cost, and may copy and then survey again. Copying is paid for by new traffic, so
 * that a backlog which never drains cannot keep the disk busy by itself. On a disk that is nearly full, publishers wait for
 * the round, or they could take the room that its copies need.
 */
final class Reclaimer {
    private static final long FIRST_CREDIT_BYTES = 64L << 20;
    private static final long MOST_CREDIT_BYTES = 1L << 30;
    private static final long HELD_PAUSE_MILLIS = 250;
    private static final long ENTRIES_PER_PAUSE_MILLI = 2000;
    private static final long SAMPLED_BYTES_PER_PAUSE_MILLI = 16 << 10;
    /** An estimate that nothing has outdated is made again after this long, in case its samples were unlucky. */
    private static final long ESTIMATE_LIFE_MILLIS = 10_000;

    private final Storage storage;
    private final QueueSource queues;
    private final JournalAccess journal;
    private final RecordLog records;
    private final EntryWindow samples;
    private @Nullable Needs survey;
    private @Nullable CopyCosts estimate;
    private @Nullable CopyForward pass;
    private boolean hasCopied;
    /** Retention has asked, or copies have been made, and no round has since ended with nothing to copy. */
    private boolean owesAnswer;

    private boolean isBehind;
    private long waitingSince = Storage.NEVER;
    private long answeredRequests;
    private long creditBytes = FIRST_CREDIT_BYTES;
    private long surveyPauseMillis;
    private long notBeforeMillis;
    // The last estimate that read messages and found nothing worth copying.
    private long refusedRequests;
    private long refusedEntries;
    private long refusedUntilMillis;

    Reclaimer(Storage storage, QueueSource queues, JournalAccess journal, RecordLog records) {
        this.storage = storage;
        this.queues = queues;
        this.journal = journal;
        this.records = records;
        samples = storage.openWindow(EntryWindow.READY);
    }

    void onTraffic(int bytes) {
        creditBytes = Math.min(MOST_CREDIT_BYTES, creditBytes + bytes / CopyCosts.SPARSE_ONE_IN);
    }

    /** Tells whether publishers should wait. That ends by itself, whether or not room can be made. */
    boolean isBehind() {
        return isBehind;
    }

    long nextMillis() {
        if (storage.hasNoNewsSince(waitingSince)
                || (survey != null && survey.isWaiting())
                || (pass != null && pass.isWaiting())) {
            return Arrival.FOR_EVER;
        }
        if (survey != null
                || estimate != null
                || pass != null
                || hasCopied
                || records.holdRequests() != answeredRequests) {
            return notBeforeMillis;
        }
        return records.heldFiles().isEmpty() ? Arrival.FOR_EVER : notBeforeMillis + HELD_PAUSE_MILLIS;
    }

    void step() {
        if (storage.clock.millis() >= nextMillis()) {
            work();
        }
        isBehind = (owesAnswer || records.holdRequests() != answeredRequests)
                && records.isHoldFillingDisk()
                && !records.isDiskShort(); // which blocks publishers anyway
        if (isBehind && pass == null) { // no pause between rounds while they wait
            notBeforeMillis = Math.min(notBeforeMillis, storage.clock.millis());
        }
    }

    private void work() {
        if (pass != null) {
            copy(pass);
        } else if (estimate != null) {
            estimate(estimate);
        } else {
            survey();
        }
    }

    /** Begins a survey. Until that is over, all is held: the last broker's hold does not cover what arrives now. */
    void start() {
        survey();
        if (survey != null) {
            records.hold(0, 0);
        }
    }

    /** Moves the hold up to what the closed queues need, in one go. */
    void stop() {
        Needs needs = new Needs(storage, queues.contents(), Long.MAX_VALUE, Long.MAX_VALUE, List.of());
        needs.finish();
        hold(needs);
    }

    private void survey() {
        if (survey == null) {
            long requests = records.holdRequests();
            owesAnswer |= requests != answeredRequests;
            answeredRequests = requests;
            survey = new Needs(
                    storage,
                    queues.contents(),
                    queues.position() + 1,
                    records.writtenTicket() + 1,
                    records.heldFiles());
        }
        Needs needs = survey;
        if (!needs.step()) {
            return;
        }
        survey = null;
        hold(needs);
        surveyPauseMillis = needs.entries() / ENTRIES_PER_PAUSE_MILLI;
        if (hasCopied || needs.costs.entries() == 0 || (!isBehind && wasRefused(needs.costs))) {
            endRound();
        } else {
            estimate = needs.costs;
        }
    }

    private void hold(Needs needs) {
        storage.log().flush();
        records.hold(needs.firstSequence(), needs.firstTicket());
        storage.closeFiles(); // its cursors may have files open that are about to go
    }

    private boolean wasRefused(CopyCosts costs) {
        boolean same = answeredRequests == refusedRequests && costs.entries() == refusedEntries;
        return storage.clock.millis() < refusedUntilMillis + (same ? ESTIMATE_LIFE_MILLIS : 0);
    }

    private void estimate(CopyCosts costs) {
        // On a full disk copying may be the only way to make room, and waiting publishers bring no credit.
        long budgetBytes =
                Math.min(records.isHoldFillingDisk() ? MOST_CREDIT_BYTES : creditBytes, journal.spareBytes() / 2);
        long location = costs.nextSample(budgetBytes);
        if (location != 0) {
            Message sample = samples.load(location, storage.loaded);
            if (sample == null) {
                waitingSince = storage.newsCount();
            } else {
                costs.addSample(budgetBytes, sample == Message.LOST ? 0 : sample.flatBytes());
            }
            return;
        }
        estimate = null;
        HeldFiles files = costs.choose(budgetBytes);
        if (files != null) {
            pass = new CopyForward(storage, queues.contents(), files, budgetBytes);
            owesAnswer = true;
            return;
        }
        if (costs.bytesRead() > 0) {
            refusedRequests = answeredRequests;
            refusedEntries = costs.entries();
            refusedUntilMillis = storage.clock.millis() + costs.bytesRead() / SAMPLED_BYTES_PER_PAUSE_MILLI;
        }
        endRound();
    }

    private void copy(CopyForward copying) {
        boolean affordable = !copying.isOverBudget() && journal.spareBytes() > 0;
        if (affordable && !records.hasRoom()) {
            notBeforeMillis = storage.clock.millis() + 1;
        } else if (!affordable || copying.step()) {
            copying.abandon();
            creditBytes = Math.max(0, creditBytes - copying.writtenBytes());
            owesAnswer = copying.writtenBytes() > 0;
            pass = null;
            hasCopied = true;
        }
    }

    private void endRound() {
        owesAnswer &= hasCopied;
        hasCopied = false;
        notBeforeMillis = storage.clock.millis() + surveyPauseMillis;
    }
}
