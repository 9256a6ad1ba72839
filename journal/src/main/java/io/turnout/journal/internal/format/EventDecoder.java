package io.turnout.journal.internal.format;

import static io.turnout.journal.internal.format.Bytes.getInt;
import static io.turnout.journal.internal.format.Bytes.getLong;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.PatternSet;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Shows the selected events of one batch after another, in place, for one thread. */
public final class EventDecoder {
    private static final byte UNKNOWN = 0;
    private static final byte FITS = 1;
    private static final byte DOES_NOT_FIT = 2;

    private final Selection selection;
    private final @Nullable PatternSet patterns;
    private final int[] keyOffsets = new int[Format.KEY_IDS];
    /** Whether each id's key fits the patterns. It carries over from a batch to the one after it. */
    private final byte[] verdicts = new byte[Format.KEY_IDS];

    private @Nullable Source[] sources = new Source[8];
    private Source source = new Source(new byte[Integer.BYTES]);
    private byte[] bytes = {};
    private int position;
    private int end;
    private long sequence = Long.MIN_VALUE;
    private long recordedTimeNanos;

    /** Decodes what the selection wants at the time, and of that, given patterns, what fits them. */
    public EventDecoder(Selection selection, @Nullable PatternSet patterns) {
        this.selection = selection;
        this.patterns = patterns;
    }

    /** Starts on a batch's events, which have passed their checksum. */
    public void wrap(byte[] events, int length, long afterSequence) {
        if (patterns != null && afterSequence != sequence) {
            Arrays.fill(verdicts, UNKNOWN); // events that gave ids to other keys were passed over
        }
        bytes = events;
        position = 0;
        end = length;
        sequence = afterSequence;
    }

    /** Drops the rest of the batch. */
    public void clear() {
        position = end;
    }

    /** Returns the sequence of the last event that was shown or passed over. */
    public long sequence() {
        return sequence;
    }

    /** Points the view at the next selected event, or returns false if the batch has no more. */
    public boolean next(EventView view) {
        byte[] in = bytes;
        int at = position;
        long current = sequence;
        long recorded = recordedTimeNanos;
        while (at < end) {
            long head = getLong(in, at);
            int shape = (int) (head >>> Format.SHAPE_SHIFT);
            current++;
            recorded += getInt(in, at + Long.BYTES);
            at += Format.EVENT_HEADER_BYTES;
            if ((shape & Format.JUMP) != 0) {
                current = getLong(in, at);
                recorded = getLong(in, at + Long.BYTES);
                at += 2 * Long.BYTES;
            }
            if ((shape & Format.SOURCE) != 0) {
                at = readSource(at);
            }
            int flags = (shape & Format.FLAGS) == 0 ? 0 : in[at++] & 0xFF;
            long time = recorded;
            if ((flags & EventFlags.SUPPLIED_TIME) != 0) {
                time = getLong(in, at);
                at += Long.BYTES;
            }

            // Masks, since a branch on whether the key is inline would often be mispredicted.
            int id = (int) (head >>> Format.KEY_ID_SHIFT) & (Format.KEY_IDS - 1);
            int keyLength = (int) (head >>> Format.KEY_LENGTH_SHIFT) & 0xFF;
            int inline = -(shape & Format.KEY_INLINE);
            int keyOffset = (at & inline) | (keyOffsets[id] & ~inline);
            keyOffsets[id] = keyOffset;
            at += keyLength & inline;

            int propertiesLength = 0;
            if ((shape & Format.PROPERTIES) != 0) {
                propertiesLength = getInt(in, at);
                at += Integer.BYTES;
            }
            int propertiesOffset = at;
            int bodyLength = (int) head;
            at += propertiesLength + bodyLength;
            if (fits(id, shape, keyOffset, keyLength) && selection.wants(current, time)) {
                view.wrap(in, keyOffset, keyLength, propertiesOffset, propertiesLength, at - bodyLength, bodyLength);
                view.stamp(current, recorded, time, flags);
                view.source(source.virtualHost, source.exchange);
                stopAt(at, current, recorded);
                return true;
            }
        }
        stopAt(at, current, recorded);
        return false;
    }

    private void stopAt(int at, long lastSequence, long recorded) {
        position = at;
        sequence = lastSequence;
        recordedTimeNanos = recorded;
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

    private int readSource(int at) {
        int id = getInt(bytes, at) & (Format.SOURCE_IDS - 1);
        int from = at + 2 * Integer.BYTES;
        int to = from + getInt(bytes, at + Integer.BYTES);
        if (id >= sources.length) {
            sources = Arrays.copyOf(sources, 2 * id);
        }
        Source known = sources[id];
        if (known == null || (to > from && !Arrays.equals(known.names, 0, known.names.length, bytes, from, to))) {
            known = new Source(Arrays.copyOfRange(bytes, from, to));
            sources[id] = known;
        }
        source = known;
        return to;
    }

    private static final class Source {
        final byte[] names;
        final String virtualHost;
        final String exchange;

        Source(byte[] names) {
            this.names = names;
            int split = Integer.BYTES + getInt(names, 0);
            virtualHost = new String(names, Integer.BYTES, split - Integer.BYTES, UTF_8);
            exchange = new String(names, split, names.length - split, UTF_8);
        }
    }
}
