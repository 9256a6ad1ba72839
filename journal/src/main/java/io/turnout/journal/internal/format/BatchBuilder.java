package io.turnout.journal.internal.format;

import static io.turnout.journal.internal.format.Bytes.putInt;
import static io.turnout.journal.internal.format.Bytes.putLong;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.ElasticBytes;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.bytes.Slices;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32C;

/**
 * Encodes one batch after another, for one thread. Events' properties and bodies form its data, and all else about them
 * its table, so that a reader can choose events without touching the data. Records come last.
 */
public final class BatchBuilder {
    /** Large enough to spread the cost of an excerpt, and small enough to stay in the processor's cache. */
    public static final int FULL_BYTES = 256 << 10;

    /** Holds a full batch, unless it ends with a large event. */
    static final int USUAL_BYTES = FULL_BYTES + FULL_BYTES / 4;

    /** A jump, a source's id and length, flags, a supplied time, a key and the properties' length. */
    private static final int MAX_DETAIL_BYTES = 16 + 8 + 1 + 8 + 255 + 4;

    private final Span span = new Span();
    private final CRC32C crc = new CRC32C();
    private final Batch encoded = new Batch();

    /** Tells this builder's key ids from those of any other, whose batch may come to lie just before one of these. */
    private final int dictionary = ThreadLocalRandom.current().nextInt() | 1;

    private final KeyDictionary keys = new KeyDictionary();
    private final long[] lastBatchOfKey = new long[Format.KEY_IDS];
    private final SourceDictionary sources = new SourceDictionary();
    private final byte[] rows = new byte[FULL_BYTES + Format.ROW_BYTES];
    private byte[] details = new byte[FULL_BYTES + 4 * MAX_DETAIL_BYTES];
    private final ElasticBytes memory = new ElasticBytes(USUAL_BYTES);
    private byte[] bytes = memory.take(USUAL_BYTES);
    private Source source = sources.find("", "", 0).source;
    private int dataBytes;
    private int detailBytes;
    private int recordBytes;
    private long number;
    private long recordedTimeNanos;

    public BatchBuilder(long afterSequence, long afterTicket) {
        span.startAfter(afterSequence, afterTicket);
    }

    /** Adds an event to a batch that is not full. */
    public void add(EventView event) {
        int shape = 0;
        long sequence = event.sequence();
        long recorded = event.recordedTimeNanos();
        long step = recorded - recordedTimeNanos;
        if (sequence != span.lastSequence + 1 || step != (int) step || span.events == 0) {
            shape |= Format.JUMP;
            detailBytes = putLong(details, putLong(details, detailBytes, sequence), recorded);
            step = 0;
        }
        if (span.events == 0 || !isFromCurrentSource(event)) {
            shape |= Format.SOURCE;
            addSource(event);
        }
        long time = event.timeNanos();
        if ((event.flags() & EventFlags.STORED & ~EventFlags.SUPPLIED_TIME) != 0) {
            shape |= Format.FLAGS;
            details[detailBytes++] = (byte) (event.flags() & EventFlags.STORED);
        }
        if ((event.flags() & EventFlags.SUPPLIED_TIME) != 0) {
            shape |= Format.SUPPLIED_TIME;
            detailBytes = putLong(details, detailBytes, time);
        }

        Slice key = event.key();
        int keyLength = key.length();
        int id = keys.idOf(Slices.array(key), Slices.offset(key), keyLength);
        if (id < 0) {
            shape |= Format.KEY_NEW;
            id = ~id;
            lastBatchOfKey[id] = -1;
        }
        if (lastBatchOfKey[id] != number) {
            lastBatchOfKey[id] = number;
            shape |= Format.KEY_INLINE;
            key.copyTo(details, detailBytes);
            detailBytes += keyLength;
        }

        Slice body = event.body();
        int bodyLength = body.length();
        int propertiesLength = event.size() - keyLength - bodyLength;
        int at = Format.HEADER_BYTES + dataBytes;
        reserve(at + propertiesLength + bodyLength);
        if (propertiesLength > 0) {
            shape |= Format.PROPERTIES;
            detailBytes = putInt(details, detailBytes, propertiesLength);
            event.encodedProperties().copyTo(bytes, at);
        }
        body.copyTo(bytes, at + propertiesLength);
        dataBytes += propertiesLength + bodyLength;

        long row = RowHead.of(bodyLength, id, keyLength, shape);
        putInt(rows, putLong(rows, span.events++ * Format.ROW_BYTES, row), (int) step);
        recordedTimeNanos = recorded;
        span.lastSequence = sequence;
        span.minTimeNanos = Math.min(span.minTimeNanos, time);
        span.maxTimeNanos = Math.max(span.maxTimeNanos, time);
    }

    /** Adds the batch's records, already encoded. Nothing more may be added after them. */
    public void addRecords(byte[] records, int length, int count, long lastTicket) {
        reserve(length() + length);
        System.arraycopy(records, 0, bytes, length(), length);
        recordBytes = length;
        span.records = count;
        span.lastTicket = lastTicket;
    }

    /** Returns the finished batch, which is valid until {@link #clear}. */
    public Batch encode(long writtenMillis) {
        span.writtenMillis = writtenMillis;
        reserve(length());
        int at = Format.HEADER_BYTES + dataBytes;
        for (int block = 0; block < dataBytes; block += Format.BLOCK_BYTES) {
            int length = Math.min(Format.BLOCK_BYTES, dataBytes - block);
            at = putInt(bytes, at, Bytes.checksum(crc, bytes, Format.HEADER_BYTES + block, length));
        }
        int rowBytes = span.events * Format.ROW_BYTES;
        System.arraycopy(rows, 0, bytes, at, rowBytes);
        System.arraycopy(details, 0, bytes, at + rowBytes, detailBytes);
        BatchHeader.write(crc, span, dictionary, bytes, dataBytes, tableBytes(), recordBytes);
        return encoded.wrap(bytes, length());
    }

    /** Starts the next batch. */
    public void clear() {
        span.startAfter(span.lastSequence, span.lastTicket);
        dataBytes = 0;
        detailBytes = 0;
        recordBytes = 0;
        number++;
        bytes = memory.take(USUAL_BYTES);
    }

    public Span span() {
        return span;
    }

    public int length() {
        return Format.HEADER_BYTES + dataBytes + tableBytes() + recordBytes;
    }

    public boolean isFull() {
        return dataBytes + span.events * Format.ROW_BYTES + detailBytes >= FULL_BYTES;
    }

    private void reserve(int length) {
        if (length > bytes.length) {
            byte[] longer = memory.take(length);
            System.arraycopy(bytes, 0, longer, 0, Format.HEADER_BYTES + dataBytes);
            bytes = longer;
        }
    }

    private int tableBytes() {
        return Format.blockChecksumBytes(dataBytes) + span.events * Format.ROW_BYTES + detailBytes;
    }

    private boolean isFromCurrentSource(EventView event) {
        return source.exchangeId == event.exchangeId()
                && source.exchange.equals(event.exchange())
                && source.virtualHost.equals(event.virtualHost());
    }

    private void addSource(EventView event) {
        SourceDictionary.Entry entry = sources.find(event.virtualHost(), event.exchange(), event.exchangeId());
        source = entry.source;
        int namesLength = entry.lastBatch == number ? 0 : source.names.length;
        entry.lastBatch = number;
        details = Bytes.atLeast(details, detailBytes + namesLength + MAX_DETAIL_BYTES);
        int at = putInt(details, putInt(details, detailBytes, entry.id), namesLength);
        System.arraycopy(source.names, 0, details, at, namesLength);
        detailBytes = at + namesLength;
    }
}
