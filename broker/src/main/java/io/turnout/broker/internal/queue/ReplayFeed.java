package io.turnout.broker.internal.queue;

import static io.turnout.broker.spi.ReplyCode.INTERNAL_ERROR;
import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.internal.model.Access;
import io.turnout.broker.internal.model.EventVisibility;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.internal.store.Storage;
import io.turnout.broker.spi.BrokerException;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.JournalException;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.JournalAccess;
import org.jspecify.annotations.Nullable;

/**
 * Reads the journal through a queue's bindings up to where the broker stood when the consumer began, and then leaves the
 * consumer to the queue. The two are merged by sequence, so an event that is in both comes once, as the queue's.
 */
final class ReplayFeed implements Feed {
    private static final System.Logger LOG = System.getLogger(ReplayFeed.class.getName());
    private static final int EVENTS_PER_STEP = 16;
    private static final long FIRST_WINDOW = 1024;
    private static final long NONE = -1;

    private final Queue queue;
    private final Access access;
    private final Persistence persistence;
    private final Storage storage;
    private final EventVisibility history;
    private final JournalAccess journal;
    private final EventCursor cursor;
    private final Message message = new Message();
    private final long lastSequence;
    private long fromTimeNanos = Long.MIN_VALUE;

    /** The event that is to be delivered next, which is the last that the cursor gave. */
    private @Nullable EventView pending;

    // The journal cannot be read backwards, so the last event is looked for in ever larger windows from the end.
    private boolean seeksLast;
    private long windowStart;
    private long windowEnd;
    private long lastShown = NONE;

    ReplayFeed(
            Queue queue,
            Access access,
            Persistence persistence,
            Storage storage,
            long lastSequence,
            StreamOffset offset) {
        this.persistence = persistence;
        this.storage = storage;
        this.queue = queue;
        this.access = access;
        journal = persistence.journalForReplay();
        history = new EventVisibility(queue.host, access, queue.destination::isReachedBy);
        this.lastSequence = lastSequence;
        windowEnd = lastSequence;
        cursor = journal.openEventCursor();
        try {
            start(offset);
        } catch (JournalException e) {
            cursor.close();
            throw new BrokerException(INTERNAL_ERROR, "the journal cannot be read: " + e.getMessage());
        }
        queue.consumers.onReplaying(1);
        persistence.onReplaying(1);
    }

    @Override
    public Outcome serve(Link link) {
        if (!access.mayReplay()) {
            return Outcome.BROKEN;
        }
        try {
            for (int step = 0; pending == null && step < EVENTS_PER_STEP; step++) {
                boolean allWritten = journal.writtenSequence() >= windowEnd;
                EventView event = cursor.next();
                if (event == null && !allWritten) {
                    persistence.requestWrite(windowEnd);
                    return persistence.hasFailed() ? Outcome.BROKEN : Outcome.UNWRITTEN;
                }
                if (event == null || event.sequence() > windowEnd) {
                    return endWindow(link);
                }
                consider(event);
            }
        } catch (JournalException e) {
            if (e.isTemporary()) {
                storage.putOff(e);
                return Outcome.UNWRITTEN;
            }
            LOG.log(WARNING, "cancelling a replay through {0}: {1}", PeerText.forLog(queue), e.getMessage());
            return Outcome.BROKEN;
        }
        return pending == null ? Outcome.SKIPPED : merge(link, pending);
    }

    @Override
    public void close() {
        cursor.close();
        queue.consumers.onReplaying(-1);
        persistence.onReplaying(-1);
    }

    private void start(StreamOffset offset) {
        if (offset.kind() == StreamOffset.Kind.TIME) {
            fromTimeNanos = offset.value();
            cursor.seekTime(fromTimeNanos);
        } else {
            seeksLast = offset.kind() == StreamOffset.Kind.LAST;
            seek(seeksLast ? lastSequence - FIRST_WINDOW : Math.min(offset.value(), lastSequence + 1));
        }
    }

    private void seek(long sequence) {
        windowStart = Math.max(sequence, journal.firstSequence());
        cursor.seek(windowStart);
    }

    private void consider(EventView event) {
        if (event.timeNanos() >= fromTimeNanos && history.shows(event)) {
            if (seeksLast) {
                lastShown = event.sequence();
            } else {
                pending = event;
            }
        }
    }

    private Outcome endWindow(Link link) {
        if (seeksLast && lastShown != NONE) {
            seeksLast = false;
            windowEnd = lastShown;
            seek(lastShown);
        } else if (seeksLast && windowStart > journal.firstSequence()) {
            windowEnd = windowStart - 1;
            seek(windowStart - 2 * (lastSequence - windowEnd));
        } else {
            close();
            link.feed = HEAD;
        }
        return Outcome.SKIPPED;
    }

    private Outcome merge(Link link, EventView event) {
        long head = queue.contents.head();
        if (head != Contents.NONE) {
            long queued = queue.contents.sequenceOf(head);
            if (queued <= event.sequence()) {
                Outcome outcome = Feed.serveEntry(link, head);
                if (queued == event.sequence() && outcome == Outcome.DELIVERED) {
                    pending = null;
                }
                return outcome;
            }
        }
        if (link.postpones(message.wrap(event))) {
            return Outcome.SKIPPED;
        }
        pending = null;
        if (!link.accepts(message, false)) {
            return Outcome.SKIPPED;
        }
        link.consumer.deliver(link, message, Contents.NONE, false);
        return Outcome.DELIVERED;
    }
}
