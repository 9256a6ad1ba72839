package io.turnout.broker.internal.queue;

import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.internal.model.Access;
import io.turnout.broker.internal.model.EventVisibility;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.History;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.internal.store.Storage;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.JournalException;

/**
 * Reads the journal through a queue's bindings up to where the broker stood when the consumer began, and then leaves the
 * consumer to the queue. The two are merged by sequence, so an event that is in both comes once, as the queue's.
 */
final class ReplayFeed implements Feed {
    private static final System.Logger LOG = System.getLogger(ReplayFeed.class.getName());
    private static final int EVENTS_PER_STEP = 16;
    private static final long FIRST_RANGE = 1024;
    private static final long NONE = -1;

    private final Queue queue;
    private final Access access;
    private final Persistence persistence;
    private final EventVisibility visibility;
    private final History history;
    private final OvertakenEntries overtaken;
    private final Message message = new Message();
    private final long lastSequence;
    private long fromTimeNanos = Long.MIN_VALUE;
    /** The sequence of the last event that was found to be for this consumer. */
    private long shown = NONE;

    // The journal cannot be read backwards, so the last event is looked for in ever larger ranges from the end.
    private boolean seeksLast;
    private long rangeStart;

    ReplayFeed(
            Queue queue,
            Access access,
            Persistence persistence,
            Storage storage,
            long lastSequence,
            int ringSize,
            StreamOffset offset) {
        this.persistence = persistence;
        this.queue = queue;
        this.access = access;
        persistence.checkReplay();
        visibility = new EventVisibility(queue.host, access, queue.destination::isReachedBy);
        this.lastSequence = lastSequence;
        history = storage.openHistory();
        start(offset);
        overtaken = new OvertakenEntries(queue.contents, ringSize);
        queue.consumers.onReplaying(1);
        persistence.onReplaying(1);
    }

    @Override
    public Outcome serve(Link link) {
        if (!access.mayReplay()) {
            return Outcome.BROKEN;
        }
        try {
            for (int step = 0; step < EVENTS_PER_STEP; step++) {
                EventView event = history.peek();
                if (event == null) {
                    return history.isOver() ? endRange(link) : Outcome.UNWRITTEN;
                }
                if (isShown(event) && !seeksLast) {
                    return merge(link, event);
                }
                history.advance();
            }
            return Outcome.SKIPPED;
        } catch (JournalException e) {
            LOG.log(WARNING, "cancelling a replay through {0}: {1}", PeerText.forLog(queue), e.getMessage());
            return Outcome.BROKEN;
        }
    }

    @Override
    public void close() {
        history.close();
        overtaken.close();
        queue.consumers.onReplaying(-1);
        persistence.onReplaying(-1);
    }

    private void start(StreamOffset offset) {
        if (offset.kind() == StreamOffset.Kind.TIME) {
            fromTimeNanos = offset.value();
            history.seekTime(fromTimeNanos, lastSequence);
        } else {
            seeksLast = offset.kind() == StreamOffset.Kind.LAST;
            rangeStart = seeksLast ? lastSequence - FIRST_RANGE : offset.value();
            history.seek(rangeStart, lastSequence);
        }
    }

    private boolean isShown(EventView event) {
        if (event.sequence() != shown && event.timeNanos() >= fromTimeNanos && visibility.shows(event)) {
            shown = event.sequence();
        }
        return event.sequence() == shown;
    }

    private Outcome endRange(Link link) {
        if (seeksLast && shown != NONE) {
            seeksLast = false;
            history.seek(shown, shown);
        } else if (seeksLast && !history.startedAtOldest()) {
            long rangeEnd = rangeStart - 1;
            rangeStart -= 2 * (lastSequence - rangeEnd);
            history.seek(rangeStart, rangeEnd);
        } else {
            close();
            link.feed = HEAD;
        }
        return Outcome.SKIPPED;
    }

    private Outcome merge(Link link, EventView found) {
        EventView event = found;
        long head = queue.contents.head();
        if (head != Contents.NONE) {
            long queued = head == Contents.NOT_YET ? NONE : queue.contents.sequenceOf(head);
            if (queued <= shown) {
                Outcome outcome = Feed.serveEntry(link, head, null);
                if (queued == shown && outcome == Outcome.DELIVERED) {
                    history.advance();
                }
                return outcome;
            }
            Outcome unfinished = overtaken.lookFor(shown);
            if (unfinished != null) {
                return unfinished;
            }
            if (overtaken.remove(shown)) { // it comes as the queue's
                history.advance();
                return Outcome.SKIPPED;
            }
            event = history.peek(); // again, since finding that sequence may have been a load
        }
        if (event == null || link.postpones(message.wrap(event))) {
            return Outcome.SKIPPED;
        }
        history.advance();
        if (!link.accepts(message, false)) {
            return Outcome.SKIPPED;
        }
        link.consumer.deliver(link, message, Contents.NONE, false);
        return Outcome.DELIVERED;
    }
}
