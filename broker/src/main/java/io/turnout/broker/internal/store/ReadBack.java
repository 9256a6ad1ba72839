package io.turnout.broker.internal.store;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.WARNING;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.JournalException;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordCursor;
import io.turnout.journal.spi.RecordLog;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads messages back from the journal, with a few cursors so that several backlogs can each be read in order. */
final class ReadBack {
    private static final System.Logger LOG = System.getLogger(ReadBack.class.getName());
    private static final int MOST_CURSORS = 16;
    static final long NEAR_SEQUENCES = 4096;
    private static final int LARGEST_KEPT_BODY_BYTES = 64 << 10;
    private static final long RETRY_NANOS = 100_000_000;

    private final JournalAccess journal;
    private final RecordLog records;
    private final List<Reader> readers = new ArrayList<>();
    private @Nullable RecordCursor copies;

    /** The event that was read last, which live readers of a stream all want. A cursor would decode its batch again. */
    private @Nullable EventView lastEvent;

    private boolean displaced;
    private long reads;
    private long lost;
    private long refusals;
    private boolean retryOwed;
    private long refusedAtNanos;

    ReadBack(JournalAccess journal, RecordLog records) {
        this.journal = journal;
        this.records = records;
    }

    /** Returns the target, null, or {@link Message#LOST}, as {@link Contents#load} does. */
    @Nullable
    Message read(long location, Message target) {
        long number = Location.number(location);
        try {
            return Location.isCopy(location) ? readCopy(number, target) : readEvent(number, target);
        } catch (JournalException e) {
            if (!e.isTemporary()) {
                return reportLost(e.getMessage());
            }
            putOff(e);
            return null;
        }
    }

    /** Reads a message before it is needed, and tells whether it could. A fault is reported when its turn comes. */
    boolean tryRead(long location, Message target) {
        long number = Location.number(location);
        try {
            return Location.isCopy(location)
                    ? number <= records.writtenTicket() && findCopy(number, target)
                    : number <= journal.writtenSequence() && findEvent(number, target);
        } catch (JournalException e) {
            return false;
        }
    }

    /** Tells whether the last read took a cursor away from another place, because all were in use. */
    boolean hasDisplaced() {
        return displaced;
    }

    boolean takeRetry() {
        boolean due = retryOwed && System.nanoTime() - refusedAtNanos >= RETRY_NANOS;
        retryOwed &= !due;
        return due;
    }

    void close() {
        readers.forEach(reader -> reader.cursor.close());
        readers.clear();
        lastEvent = null;
        if (copies != null) {
            copies.close();
            copies = null;
        }
    }

    private @Nullable Message readEvent(long sequence, Message target) {
        if (sequence > journal.writtenSequence()) {
            records.requestWrite(sequence, RecordLog.NONE);
            return unwritten();
        }
        return findEvent(sequence, target) ? target : reportLost("it does not hold event " + sequence);
    }

    private @Nullable Message readCopy(long ticket, Message target) {
        if (ticket > records.writtenTicket()) {
            records.requestWrite(RecordLog.NONE, ticket);
            return unwritten();
        }
        return findCopy(ticket, target) ? target : reportLost("it does not hold record " + ticket);
    }

    private boolean findEvent(long sequence, Message target) {
        EventView event = lastEvent;
        if (event == null || event.sequence() != sequence) {
            lastEvent = null; // the read may fail, having moved its view
            event = readerFor(sequence).read(sequence);
            if (event == null) {
                return false;
            }
            lastEvent = event.body().length() <= LARGEST_KEPT_BODY_BYTES ? event : null;
        }
        target.wrap(event);
        return true;
    }

    private boolean findCopy(long ticket, Message target) {
        if (copies == null) {
            copies = journal.openRecordCursor();
        }
        Slice payload = copies.read(ticket);
        if (payload != null) {
            target.wrapFlat(payload, Payloads.checkVersion(payload)).hideBlindCopies();
        }
        return payload != null;
    }

    /** The message is there, and the system will not let us at it now. Our own handles may be all that it lacks. */
    void putOff(JournalException cause) {
        close();
        if (!retryOwed) {
            retryOwed = true;
            refusedAtNanos = System.nanoTime();
            if (Long.bitCount(++refusals) == 1) {
                LOG.log(WARNING, "queued messages wait, and will be tried again: {0}", cause.getMessage());
            }
        }
    }

    private @Nullable Message unwritten() {
        return records.failure() == null ? null : reportLost("it failed before the message was written");
    }

    private EventCursor readerFor(long sequence) {
        Reader nearest = null;
        Reader stalest = null;
        for (int i = 0; i < readers.size(); i++) {
            Reader reader = readers.get(i);
            long ahead = sequence - reader.sequence;
            if (ahead >= 0 && ahead < NEAR_SEQUENCES && (nearest == null || reader.sequence > nearest.sequence)) {
                nearest = reader;
            }
            if (stalest == null || reader.lastUse < stalest.lastUse) {
                stalest = reader;
            }
        }
        Reader chosen = nearest != null ? nearest : readers.size() == MOST_CURSORS ? stalest : null;
        displaced = nearest == null && chosen != null;
        if (chosen == null) {
            chosen = new Reader(journal.openEventCursor());
            readers.add(chosen);
        }
        chosen.sequence = sequence;
        chosen.lastUse = ++reads;
        return chosen.cursor;
    }

    /** One damaged file can hold a million messages, so the reports thin out. */
    private Message reportLost(@Nullable String cause) {
        if (Long.bitCount(++lost) == 1) {
            LOG.log(
                    ERROR,
                    "a queued message is lost ({0} so far), since the journal cannot give it back: {1}",
                    lost,
                    cause);
        }
        return Message.LOST;
    }

    private static final class Reader {
        final EventCursor cursor;
        long sequence;
        long lastUse;

        Reader(EventCursor cursor) {
            this.cursor = cursor;
        }
    }
}
