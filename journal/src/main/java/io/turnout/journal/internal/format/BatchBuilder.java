package io.turnout.journal.internal.format;

import static io.turnout.journal.internal.format.Bytes.putInt;
import static io.turnout.journal.internal.format.Bytes.putLong;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.internal.format.SourceDictionary.Source;

/** Encodes one batch after another, for one thread: events first, then records. */
public final class BatchBuilder {
    /** Large enough to spread the cost of an excerpt, and small enough to stay in the processor's cache. */
    public static final int FULL_BYTES = 256 << 10;

    /** The header, a jump, a source's id and length, flags, a supplied time and the properties' length. */
    private static final int MAX_EVENT_OVERHEAD = Format.EVENT_HEADER_BYTES + 16 + 8 + 1 + 8 + 4;

    private final Span span = new Span();
    private final KeyDictionary keys = new KeyDictionary();
    private final long[] lastBatchOfKey = new long[Format.KEY_IDS];
    private final SourceDictionary sources = new SourceDictionary();
    private Source source = sources.find("", "");
    private byte[] bytes = new byte[FULL_BYTES + FULL_BYTES / 4];
    private int length = Format.HEADER_BYTES;
    private int recordBytes;
    private long number;
    private long recordedTimeNanos;

    public BatchBuilder(long afterSequence, long afterTicket) {
        span.startAfter(afterSequence, afterTicket);
    }

    public void add(EventView event) {
        boolean newSource = span.events == 0 || !isFromCurrentSource(event);
        if (newSource) {
            source = sources.find(event.virtualHost(), event.exchange());
        }
        int most = length + MAX_EVENT_OVERHEAD + source.names.length + event.size();
        if (most > bytes.length) {
            bytes = Bytes.atLeast(bytes, most);
        }
        byte[] out = bytes;
        int at = length + Format.EVENT_HEADER_BYTES;
        int shape = 0;

        long sequence = event.sequence();
        long recorded = event.recordedTimeNanos();
        long step = recorded - recordedTimeNanos;
        if (sequence != span.lastSequence + 1 || step != (int) step || span.events == 0) {
            shape |= Format.JUMP;
            at = putLong(out, putLong(out, at, sequence), recorded);
            step = 0;
        }
        if (newSource) {
            shape |= Format.SOURCE;
            at = putSource(at);
        }
        long time = event.timeNanos();
        if (event.flags() != 0) {
            shape |= Format.FLAGS;
            out[at++] = (byte) event.flags();
            at = (event.flags() & EventFlags.SUPPLIED_TIME) == 0 ? at : putLong(out, at, time);
        }

        Slice key = event.key();
        int keyLength = key.length();
        int id = keys.idOf(key.array(), key.offset(), keyLength);
        if (id < 0) {
            shape |= Format.KEY_NEW;
            id = ~id;
            lastBatchOfKey[id] = -1;
        }
        if (lastBatchOfKey[id] != number) {
            lastBatchOfKey[id] = number;
            shape |= Format.KEY_INLINE;
            at = put(key, at);
        }
        Slice body = event.body();
        int bodyLength = body.length();
        int propertiesLength = event.size() - keyLength - bodyLength;
        if (propertiesLength > 0) {
            shape |= Format.PROPERTIES;
            at = put(event.encodedProperties(), putInt(out, at, propertiesLength));
        }
        long head = bodyLength
                | (long) id << Format.KEY_ID_SHIFT
                | (long) keyLength << Format.KEY_LENGTH_SHIFT
                | (long) shape << Format.SHAPE_SHIFT;
        putInt(out, putLong(out, length, head), (int) step);
        length = put(body, at);

        recordedTimeNanos = recorded;
        span.lastSequence = sequence;
        span.minTimeNanos = Math.min(span.minTimeNanos, time);
        span.maxTimeNanos = Math.max(span.maxTimeNanos, time);
        span.events++;
    }

    /** Adds the batch's records, already encoded. Nothing more may be added after them. */
    public void addRecords(byte[] records, int recordsLength, int count, long lastTicket) {
        bytes = Bytes.atLeast(bytes, length + recordsLength);
        System.arraycopy(records, 0, bytes, length, recordsLength);
        length += recordsLength;
        recordBytes = recordsLength;
        span.records = count;
        span.lastTicket = lastTicket;
    }

    /** Starts the next batch. */
    public void clear() {
        span.startAfter(span.lastSequence, span.lastTicket);
        length = Format.HEADER_BYTES;
        recordBytes = 0;
        number++;
    }

    public Span span() {
        return span;
    }

    /** Returns the batch, with room left at its start for the {@link BatchHeader}. */
    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public int recordBytes() {
        return recordBytes;
    }

    public boolean isFull() {
        return length >= FULL_BYTES;
    }

    private boolean isFromCurrentSource(EventView event) {
        return source.exchange.equals(event.exchange()) && source.virtualHost.equals(event.virtualHost());
    }

    private int putSource(int start) {
        int namesLength = source.lastBatch == number ? 0 : source.names.length;
        source.lastBatch = number;
        int at = putInt(bytes, putInt(bytes, start, source.id), namesLength);
        System.arraycopy(source.names, 0, bytes, at, namesLength);
        return at + namesLength;
    }

    private int put(Slice slice, int at) {
        slice.copyTo(bytes, at);
        return at + slice.length();
    }
}
