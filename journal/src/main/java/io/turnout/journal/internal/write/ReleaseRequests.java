package io.turnout.journal.internal.write;

import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Segment;
import io.turnout.journal.spi.HeldFiles;
import io.turnout.journal.spi.RecordLog;
import java.util.ArrayList;
import java.util.List;

/**
 * Asks the broker and the owners of cursors to let go of the files that retention is about to want, early enough for
 * them to do so in time. It runs on the keeper's thread.
 */
final class ReleaseRequests {
    private final Shared shared;
    private final Holds holds;
    private final Cursors cursors;
    private final Limits limits;
    private final List<HeldFiles> held = new ArrayList<>();
    private long lastFinishedId;

    ReleaseRequests(Shared shared, Cursors cursors, Limits limits) {
        this.shared = shared;
        this.cursors = cursors;
        this.limits = limits;
        holds = shared.holds();
    }

    /** Looks at the files that retention has left, of which {@code excess} bytes are over the limits. */
    void update(long finishedId, long excess) {
        long wanted = excess + limits.noticeBytes();
        long finishedBytes = shared.catalog().bytesBefore(finishedId + 1);
        long passedBytes = 0;
        long wantedBelow = 0;
        long checkpointAfter = RecordLog.NONE;
        boolean due = true;
        boolean keptForCursor = false;
        boolean keptForBroker = false;
        held.clear();
        for (Segment segment : shared.catalog().segments()) {
            if (segment.id() > finishedId) {
                break;
            }
            Span span = segment.finalSummary();
            boolean aged = limits.isOverAge(segment, span);
            due = due && (aged || passedBytes < wanted);
            keptForCursor = keptForCursor || (span.events > 0 && cursors.needing(span.lastSequence) != null);
            keptForBroker = keptForBroker || holds.keeps(span);
            // The oldest file is freed of the checkpoint before it is due, since a disk that fills at once takes no new
            // one.
            if ((due || passedBytes == 0)
                    && holds.keepsForRecovery(span)
                    && (aged || isWorthACheckpoint(finishedBytes - passedBytes, keptForCursor || keptForBroker))) {
                checkpointAfter = span.lastTicket;
            }
            if (!due && held.isEmpty()) {
                break;
            }
            passedBytes += span.end;
            wantedBelow = due ? span.lastSequence + 1 : wantedBelow;
            if (keptForBroker && !keptForCursor) {
                held.add(new HeldFiles(span.lastSequence + 1, span.lastTicket + 1, passedBytes, due));
            }
        }
        publish(finishedId, wantedBelow, checkpointAfter);
    }

    /** One that frees little more than it takes would be asked for again at once, and one in vain may fill a short disk. */
    private boolean isWorthACheckpoint(long bytesSinceLast, boolean keptAnyway) {
        return bytesSinceLast > 2 * holds.checkpointBytes
                && !(keptAnyway && shared.disk().isShort());
    }

    private void publish(long finishedId, long wantedBelow, long checkpointAfter) {
        holds.wantedBelowSequence = wantedBelow;
        boolean same = held.isEmpty() ? holds.heldFiles.isEmpty() : held.equals(holds.heldFiles);
        if (!same || finishedId != lastFinishedId || checkpointAfter != holds.checkpointWantedAfter) {
            lastFinishedId = finishedId;
            holds.checkpointWantedAfter = checkpointAfter;
            holds.request(List.copyOf(held));
            shared.marks().announce();
        }
    }
}
