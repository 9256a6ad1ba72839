package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.JournalException;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.RecordLog;
import org.jspecify.annotations.Nullable;

/**
 * Reads ahead every event in a range of the journal, for a replay. It has a cursor of its own, whose file stays readable
 * if retention deletes it. In a buffer, an event's position is its sequence.
 */
public final class History extends Window {
    // What comes before an event's key, properties and body.
    private static final int RECORDED_TIME = 0;
    private static final int TIME = 8;
    private static final int EXCHANGE_ID = 16;
    private static final int FLAGS = 24;
    private static final int KEY_LENGTH = 28;
    private static final int PROPERTIES_LENGTH = 32;
    private static final int BODY_LENGTH = 36;
    private static final int HEADER_BYTES = 40;

    private static final long ANY_TIME = Long.MIN_VALUE;

    private final EventView view = new EventView();

    /** The first sequence that has not been passed. */
    private long position;

    private long last;
    private int index;
    /** The sequence from which the next buffer was asked for. */
    private long nextFrom;

    // The reader thread's while a buffer is being filled.
    private @Nullable EventCursor cursor;
    private boolean isSeeking;
    private long fromTimeNanos = ANY_TIME;
    private boolean startsAtOldest;
    private long lastWritten;

    History(ReadAhead pool) {
        super(pool);
    }

    /** Starts on the kept events from one sequence up to another. Call it first, or when {@link #isOver}. */
    public void seek(long firstSequence, long lastSequence) {
        drop(current);
        position = Math.max(0, firstSequence);
        last = lastSequence;
        isSeeking = true;
        startsAtOldest = position == 0;
    }

    /** As {@link #seek}, from the first event whose own time is at least this. */
    public void seekTime(long timeNanos, long lastSequence) {
        seek(0, lastSequence);
        fromTimeNanos = timeNanos;
    }

    /** Tells, when {@link #isOver}, whether the journal has no event before the range. */
    public boolean startedAtOldest() {
        return startsAtOldest;
    }

    public boolean isOver() {
        return position > last;
    }

    /**
     * Returns the next event, valid until the next load from any queue. Returns null if {@link #isOver}, and otherwise as
     * {@link Contents#load} does.
     *
     * @throws JournalException if it cannot go on without a gap
     */
    public @Nullable EventView peek() {
        for (ReadBuffer buffer = current; buffer != null || moveOn(); buffer = current) {
            if (buffer == null) {
                index = 0;
                if (nextFrom > position) { // the buffer before it has been taken away
                    drop(current);
                }
            } else if (index < buffer.filled) {
                return show(buffer);
            } else if (buffer.fault != null && !buffer.fault.isTemporary()) {
                throw buffer.fault;
            } else {
                position = Location.number(buffer.location);
                drop(buffer);
            }
        }
        ask(position, true);
        return null;
    }

    /** Passes the event that {@link #peek} returned. */
    public void advance() {
        position = view.sequence() + 1;
        index++;
    }

    @Override
    public void close() {
        super.close();
        pool.reader.afterSweep(this::closeCursor);
    }

    @Override
    boolean fill(ReadBuffer buffer, long untilLocation) {
        try {
            // Into locals, since the loop writes this object's cache line for each event.
            EventCursor events = cursor != null && buffer.filled > 0 ? cursor : moveCursor(buffer);
            long end = lastWritten;
            for (int i = 0; i < MESSAGES_PER_STEP; i++) {
                EventView event = events.next();
                if (event == null || event.sequence() > end) {
                    buffer.location = Location.event(end + 1);
                    return false;
                }
                boolean fits = put(event, buffer);
                buffer.location = Location.event(event.sequence() + (fits ? 1 : 0));
                if (!fits || buffer.filled == buffer.asked) {
                    return false;
                }
            }
            return true;
        } catch (JournalException e) {
            if (e.isTemporary()) {
                pool.readBack.close();
            }
            buffer.fault = e;
        } catch (RuntimeException e) {
            buffer.fault = new JournalException("the journal cannot be read: " + e, e);
        }
        return false;
    }

    private void closeCursor() {
        if (cursor != null) {
            cursor.close();
        }
    }

    private EventCursor moveCursor(ReadBuffer buffer) {
        if (cursor == null) {
            cursor = pool.journal.openEventCursor();
        }
        long from = Location.number(buffer.location);
        if (isSeeking) {
            long oldest = pool.journal.firstSequence();
            startsAtOldest = from <= oldest;
            from = Math.max(from, oldest);
        }
        if (fromTimeNanos == ANY_TIME) {
            cursor.seek(from);
        } else {
            cursor.seekTime(fromTimeNanos);
        }
        return cursor;
    }

    private static boolean put(EventView event, ReadBuffer buffer) {
        int entry = buffer.filled;
        int at = buffer.claim(HEADER_BYTES + event.size());
        if (at < 0) {
            return false;
        }
        Slice key = event.key();
        Slice properties = event.encodedProperties();
        buffer.positions[entry] = event.sequence();
        buffer.names()[2 * entry] = event.virtualHost();
        buffer.names()[2 * entry + 1] = event.exchange();
        buffer.bytes
                .putLong(at + RECORDED_TIME, event.recordedTimeNanos())
                .putLong(at + TIME, event.timeNanos())
                .putLong(at + EXCHANGE_ID, event.exchangeId())
                .putInt(at + FLAGS, event.flags())
                .putInt(at + KEY_LENGTH, key.length())
                .putInt(at + PROPERTIES_LENGTH, properties.length())
                .putInt(at + BODY_LENGTH, event.body().length())
                .putBytes(at + HEADER_BYTES, key)
                .putBytes(at + HEADER_BYTES + key.length(), properties)
                .putBytes(at + HEADER_BYTES + key.length() + properties.length(), event.body());
        return true;
    }

    @Override
    void onFilled(ReadBuffer buffer) {
        super.onFilled(buffer);
        // Once it has found its start, a gap must not be passed over, even if this buffer is taken away.
        if (isSeeking && (buffer.filled > 0 || buffer.fault == null)) {
            isSeeking = false;
            fromTimeNanos = ANY_TIME;
            position = buffer.filled > 0 ? buffer.positions[0] : Location.number(buffer.location);
        }
    }

    private EventView show(ReadBuffer buffer) {
        buffer.onUse();
        buffer.warm(index);
        if (index == readAheadAfter(buffer) && buffer.fault == null) {
            ask(Location.number(buffer.location), false);
        }
        Slice bytes = buffer.bytes;
        int at = buffer.offsets[index];
        int keyLength = bytes.getInt(at + KEY_LENGTH);
        int propertiesLength = bytes.getInt(at + PROPERTIES_LENGTH);
        int keyAt = at + HEADER_BYTES;
        view.wrap(
                bytes.array(),
                keyAt,
                keyLength,
                keyAt + keyLength,
                propertiesLength,
                keyAt + keyLength + propertiesLength,
                bytes.getInt(at + BODY_LENGTH));
        view.stamp(
                buffer.positions[index],
                bytes.getLong(at + RECORDED_TIME),
                bytes.getLong(at + TIME),
                bytes.getInt(at + FLAGS));
        view.source(buffer.names()[2 * index], buffer.names()[2 * index + 1], bytes.getLong(at + EXCHANGE_ID));
        return view;
    }

    private void ask(long from, boolean awaited) {
        if (from > last || !mayAsk()) {
            return;
        }
        lastWritten = Math.min(last, pool.journal.writtenSequence());
        if (from > lastWritten) {
            pool.records.requestWrite(last, RecordLog.NONE);
            if (awaited && pool.records.failure() != null) {
                throw new JournalException("the journal has failed");
            }
            return;
        }
        ReadBuffer buffer = takeNext(mostBytes(), awaited);
        if (buffer != null) {
            nextFrom = from;
            buffer.begin(Location.event(from), buffer.locations.length);
            pool.reader.submit(buffer);
        }
    }
}
