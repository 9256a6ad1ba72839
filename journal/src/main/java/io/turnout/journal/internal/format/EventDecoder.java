package io.turnout.journal.internal.format;

import static io.turnout.journal.internal.format.Bytes.getInt;
import static io.turnout.journal.internal.format.Bytes.getLong;
import static io.turnout.journal.internal.format.RowHead.inlineMask;
import static io.turnout.journal.internal.format.RowHead.keyIdOf;
import static io.turnout.journal.internal.format.RowHead.keyLengthOf;
import static io.turnout.journal.internal.format.RowHead.shapeOf;

import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.PatternSet;
import io.turnout.engine.spi.ViewRotation;
import io.turnout.journal.JournalDamagedException;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Shows the selected events of one batch after another, for one thread. It reads only the data that they need. */
public final class EventDecoder {
    private static final byte UNKNOWN = 0;
    private static final byte FITS = 1;
    private static final byte DOES_NOT_FIT = 2;
    private static final int UNUSUAL = Format.JUMP | Format.SOURCE | Format.FLAGS;

    private final int[] keyOffsets = new int[Format.KEY_IDS];
    /** Whether each id's key fits the patterns. It carries over from a batch to the one after it. */
    private final byte[] verdicts = new byte[Format.KEY_IDS];

    private Selection selection;
    private @Nullable PatternSet patterns;
    private @Nullable StoredBatch batch;
    private @Nullable Source[] sources = new Source[8];
    private Source source = Source.of("", "", 0);
    private byte[] bytes = new byte[BatchBuilder.USUAL_BYTES];
    private int dictionary;
    private int rowsEnd;
    private int dataEnd;
    private int tableEnd;
    private int dataRead;

    // Where the next event's row, details and data start, and the last event's numbers.
    private int row;
    private int detail;
    private int data;
    private long sequence = Long.MIN_VALUE;
    private long recordedTimeNanos;

    /** Decodes what the selection wants at the time, and of that, given patterns, what fits them. */
    public EventDecoder(Selection selection, @Nullable PatternSet patterns) {
        this.selection = selection;
        this.patterns = patterns;
    }

    /** Starts afresh for another reader, and keeps only the memory. */
    public EventDecoder reuse(Selection nextSelection, @Nullable PatternSet nextPatterns) {
        selection = nextSelection;
        patterns = nextPatterns;
        sequence = Long.MIN_VALUE;
        clear();
        return this;
    }

    public int bufferBytes() {
        return bytes.length;
    }

    /** Starts on a batch, which must stay where it is until the next one. */
    public void load(StoredBatch stored) {
        clear();
        bytes = stored.readTable(bytes);
        batch = stored;
        if (stored.dictionary() != dictionary) {
            dictionary = stored.dictionary();
            Arrays.fill(verdicts, UNKNOWN);
            Arrays.fill(sources, null);
        }
        restart();
    }

    /** Goes back to before the batch's first event. */
    public void restart() {
        StoredBatch stored = Objects.requireNonNull(batch);
        if (patterns != null && stored.span().afterSequence != sequence) {
            Arrays.fill(verdicts, UNKNOWN); // events that gave ids to other keys were passed over
        }
        sequence = stored.span().afterSequence;
        dataEnd = stored.dataBytes();
        tableEnd = dataEnd + stored.tableBytes();
        row = dataEnd + Format.blockChecksumBytes(dataEnd);
        rowsEnd = row + stored.span().events * Format.ROW_BYTES;
        detail = rowsEnd;
        data = 0;
        dataRead = 0;
    }

    /** Drops the rest of the batch. */
    public void clear() {
        row = rowsEnd;
    }

    /** Returns the sequence of the last event that was shown or passed over. */
    public long sequence() {
        return sequence;
    }

    /**
     * Points the view at the next selected event, or returns false if the batch has no more. After it has thrown for
     * damaged data, it goes on with the event after.
     */
    public boolean next(EventView view) {
        try {
            while (true) {
                if (patterns != null) {
                    skipKnownMisfits();
                }
                if (row == rowsEnd) {
                    return false;
                }
                if (decode(view)) {
                    return true;
                }
            }
        } catch (IndexOutOfBoundsException outsideTheBatch) { // cheaper than a check at each step
            clear();
            StoredBatch stored = Objects.requireNonNull(batch);
            throw stored.damage(stored.span().afterSequence, "a table of events does not fit its batch");
        }
    }

    /** Tells whether every event of the batch is selected and intact, for which it reads all the data. */
    public boolean readWhole() {
        StoredBatch stored = Objects.requireNonNull(batch);
        try {
            if (patterns == null && selection.wantsAllOf(stored.span())) {
                dataRead = stored.readData(bytes, dataRead, stored.dataBytes(), sequence);
                return true;
            }
        } catch (JournalDamagedException e) {
            // Going event by event comes to it again, after those that lie before it.
        }
        return false;
    }

    /** Shows each event of a batch that has been {@linkplain #readWhole read whole}, until the sink wants no more. */
    public void showAll(ViewRotation views, EventSink sink) throws InterruptedException {
        while (next(views.upcoming())) {
            EventView view = views.advance();
            view.endOfBatch(row == rowsEnd);
            if (!sink.take(view) || !showUsual(views, sink)) {
                return;
            }
        }
    }

    /** Gives the own time of each event of a batch that has just been loaded. It reads no data. */
    public void showTimes(LongConsumer sink) {
        for (; row < rowsEnd; row += Format.ROW_BYTES) {
            long head = getLong(bytes, row);
            int shape = shapeOf(head);
            recordedTimeNanos += getInt(bytes, row + Long.BYTES);
            readUnusual(shape);
            boolean supplied = (shape & Format.SUPPLIED_TIME) != 0;
            sink.accept(supplied ? getLong(bytes, detail) : recordedTimeNanos);
            detail += (supplied ? Long.BYTES : 0) + (keyLengthOf(head) & inlineMask(shape));
            detail += (shape & Format.PROPERTIES) == 0 ? 0 : Integer.BYTES;
        }
    }

    /** Goes up to an unusual event or the last, with the place in registers, which saves a quarter of a replay's time. */
    private boolean showUsual(ViewRotation views, EventSink sink) throws InterruptedException {
        byte[] in = bytes;
        int atRow = row;
        int atDetail = detail;
        int atData = data;
        long number = sequence;
        long recorded = recordedTimeNanos;
        EventView view = views.upcoming();
        int secondRound = atRow + ViewRotation.VIEWS * Format.ROW_BYTES;
        boolean wanted = true;
        for (int lastRow = rowsEnd - Format.ROW_BYTES; wanted && atRow < lastRow; atRow += Format.ROW_BYTES) {
            long head = getLong(in, atRow);
            int shape = shapeOf(head);
            if ((shape & (UNUSUAL | Format.SUPPLIED_TIME)) != 0) {
                break;
            }
            int keyOffset = placeKey(head, atDetail);
            int nextDetail = atDetail + (keyLengthOf(head) & inlineMask(shape));
            int propertiesLength = 0;
            if ((shape & Format.PROPERTIES) != 0) {
                propertiesLength = nextDetail > tableEnd - Integer.BYTES ? -1 : getInt(in, nextDetail);
                nextDetail += Integer.BYTES;
            }
            if (!isInside(head, keyOffset, atData, propertiesLength)) {
                break; // the careful way reports it
            }
            recorded += getInt(in, atRow + Long.BYTES);
            atDetail = nextDetail;
            int body = atData + propertiesLength;
            view.wrap(in, keyOffset, keyLengthOf(head), atData, propertiesLength, body, (int) head);
            view.stamp(++number, recorded, recorded, 0);
            if (atRow < secondRound) { // from then on each view has these already
                view.source(source.virtualHost, source.exchange, source.exchangeId);
                view.endOfBatch(false);
            }
            atData = body + (int) head;
            wanted = sink.take(view);
            view = ViewRotation.after(view);
        }
        views.skip((atRow - row) / Format.ROW_BYTES);
        passTo(atRow, atDetail, atData, recorded);
        return wanted;
    }

    private boolean decode(EventView view) {
        byte[] in = bytes;
        long head = getLong(in, row);
        int shape = shapeOf(head);
        long previous = sequence++;
        recordedTimeNanos += getInt(in, row + Long.BYTES);
        row += Format.ROW_BYTES;
        int flags = (shape & UNUSUAL) == 0 ? 0 : readUnusual(shape);
        int at = detail;
        long time = recordedTimeNanos;
        if ((shape & Format.SUPPLIED_TIME) != 0) {
            flags |= EventFlags.SUPPLIED_TIME;
            time = getLong(in, at);
            at += Long.BYTES;
        }
        int keyOffset = placeKey(head, at);
        int keyLength = keyLengthOf(head);
        at += keyLength & inlineMask(shape);
        int propertiesLength = 0;
        if ((shape & Format.PROPERTIES) != 0) {
            propertiesLength = getInt(in, at);
            at += Integer.BYTES;
        }
        detail = at;
        int start = data;
        data = start + propertiesLength + (int) head;
        if (!isInside(head, keyOffset, start, propertiesLength)) {
            throw new IndexOutOfBoundsException();
        }
        if (!fits(keyIdOf(head), shape, keyOffset, keyLength) || !selection.wants(sequence, time)) {
            return false;
        }
        if (data > dataRead) {
            readData(start, previous);
        }
        view.wrap(in, keyOffset, keyLength, start, propertiesLength, start + propertiesLength, (int) head);
        view.stamp(sequence, recordedTimeNanos, time, flags);
        view.source(source.virtualHost, source.exchange, source.exchangeId);
        return true;
    }

    private boolean isInside(long head, int keyOffset, int start, int propertiesLength) {
        long spareData = (long) dataEnd - start - propertiesLength - (int) head;
        return (start | propertiesLength | (int) head | spareData | (tableEnd - keyOffset - keyLengthOf(head))) >= 0;
    }

    /** Passes over events by their size alone, in a loop small enough to stay in registers. */
    private void skipKnownMisfits() {
        byte[] in = bytes;
        int atRow = row;
        int atDetail = detail;
        int atData = data;
        long recorded = recordedTimeNanos;
        for (; atRow < rowsEnd; atRow += Format.ROW_BYTES) {
            long head = getLong(in, atRow);
            int shape = shapeOf(head);
            if ((shape & (UNUSUAL | Format.KEY_NEW)) != 0 || verdicts[keyIdOf(head)] != DOES_NOT_FIT) {
                break;
            }
            recorded += getInt(in, atRow + Long.BYTES);
            atDetail +=
                    ((shape & Format.SUPPLIED_TIME) == 0 ? 0 : Long.BYTES) + (keyLengthOf(head) & inlineMask(shape));
            atData += (int) head;
            if ((shape & Format.PROPERTIES) != 0) {
                atData += getInt(in, atDetail);
                atDetail += Integer.BYTES;
            }
        }
        passTo(atRow, atDetail, atData, recorded);
    }

    /** Moves on past events whose sequences have no gap. */
    private void passTo(int atRow, int atDetail, int atData, long recorded) {
        sequence += (atRow - row) / Format.ROW_BYTES;
        row = atRow;
        detail = atDetail;
        data = atData;
        recordedTimeNanos = recorded;
    }

    /** Returns where an event's key is: at this place in its details, or where its id last had it. */
    private int placeKey(long head, int inDetails) {
        int inline = inlineMask(shapeOf(head));
        int id = keyIdOf(head);
        int keyOffset = (inDetails & inline) | (keyOffsets[id] & ~inline);
        keyOffsets[id] = keyOffset;
        return keyOffset;
    }

    private void readData(int start, long afterSequence) {
        if (start < data) {
            int from = Math.max(dataRead, start & -Format.BLOCK_BYTES);
            dataRead = Objects.requireNonNull(batch).readData(bytes, from, data, afterSequence);
        }
    }

    private boolean fits(int id, int shape, int keyOffset, int keyLength) {
        if (patterns == null) {
            return true;
        }
        if ((shape & Format.KEY_NEW) != 0 || verdicts[id] == UNKNOWN) {
            verdicts[id] = patterns.matches(bytes, keyOffset, keyLength) ? FITS : DOES_NOT_FIT;
        }
        return verdicts[id] == FITS;
    }

    /** Reads the details that few events have, and returns the flags among them. */
    private int readUnusual(int shape) {
        if ((shape & Format.JUMP) != 0) {
            sequence = getLong(bytes, detail);
            recordedTimeNanos = getLong(bytes, detail + Long.BYTES);
            detail += 2 * Long.BYTES;
        }
        if ((shape & Format.SOURCE) != 0) {
            readSource();
        }
        return (shape & Format.FLAGS) == 0 ? 0 : bytes[detail++] & 0xFF;
    }

    private void readSource() {
        int id = getInt(bytes, detail) & (Format.SOURCE_IDS - 1);
        int from = detail + 2 * Integer.BYTES;
        int to = from + getInt(bytes, detail + Integer.BYTES);
        Objects.checkFromToIndex(from, to, tableEnd);
        if (id >= sources.length) {
            sources = Arrays.copyOf(sources, 2 * id);
        }
        Source known = sources[id];
        if (known == null || (to > from && !Arrays.equals(known.names, 0, known.names.length, bytes, from, to))) {
            known = Source.read(bytes, from, to, dictionary != 0);
            sources[id] = known;
        }
        source = known;
        detail = to;
    }
}
