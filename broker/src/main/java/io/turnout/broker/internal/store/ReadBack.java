package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.JournalException;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordCursor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds messages in the journal for the reader thread, which owns it. It has a few cursors, so that several backlogs can each be
 * read in order.
 */
final class ReadBack {
    static final long NEAR_SEQUENCES = 4096;

    private static final int MOST_CURSORS = 16;
    private static final int LARGEST_KEPT_BODY_BYTES = 64 << 10;

    private final JournalAccess journal;
    private final List<Reader> readers = new ArrayList<>();
    private Message message = new Message();
    private @Nullable RecordCursor copies;
    /** Where {@link #message} is from, or 0. Several readers may want it, and a cursor would decode its batch again. */
    private long lastLocation;

    private long reads;

    ReadBack(JournalAccess journal) {
        this.journal = journal;
    }

    /**
     * Returns a message that has been written, valid until the next call.
     *
     * @throws JournalException if the journal cannot give it back
     */
    Message read(long location) {
        if (location != lastLocation) {
            lastLocation = 0; // the read may fail, having moved its view
            if (Location.isCopy(location)) {
                readCopy(Location.number(location));
            } else {
                readEvent(Location.number(location));
            }
            lastLocation = message.body.length() <= LARGEST_KEPT_BODY_BYTES ? location : 0;
        }
        return message;
    }

    /** Closes the files. They are opened again on demand. */
    void close() {
        readers.forEach(reader -> reader.cursor.close());
        readers.clear();
        lastLocation = 0;
        message = new Message(); // the old one points into a batch
        if (copies != null) {
            copies.close();
            copies = null;
        }
    }

    private void readEvent(long sequence) {
        EventView event = cursorFor(sequence).read(sequence);
        if (event == null) {
            throw new JournalException("it does not hold event " + sequence);
        }
        message.wrap(event);
    }

    private void readCopy(long ticket) {
        if (copies == null) {
            copies = journal.openRecordCursor();
        }
        Slice payload = copies.read(ticket);
        if (payload == null) {
            throw new JournalException("it does not hold record " + ticket);
        }
        message.wrapFlat(payload, Payloads.checkVersion(payload));
    }

    private EventCursor cursorFor(long sequence) {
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
        if (chosen == null) {
            chosen = new Reader(journal.openEventCursor());
            readers.add(chosen);
        }
        chosen.sequence = sequence;
        chosen.lastUse = ++reads;
        return chosen.cursor;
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
