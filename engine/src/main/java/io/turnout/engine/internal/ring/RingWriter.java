package io.turnout.engine.internal.ring;

import io.turnout.engine.Publisher;
import io.turnout.engine.Slice;
import io.turnout.engine.internal.match.IdSet;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.HandlerScope;
import org.agrona.BitUtil;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/**
 * Writes one thread's events into chunks and offers them to the ring. An event is staged, its body is written, it is
 * committed, and then all committed events are sent together.
 */
public final class RingWriter {
    private static final int MAX_BATCH = 256;
    private static final int WARM_LEAD_BYTES = 512;
    private static final int STREAMING_WARM_BYTES = 4096;
    private static final long STREAMING_GAP_NANOS = 1000;
    private static final byte[] NO_BYTES = {};

    private final Ring ring;
    private final int[] committed;
    private final IdleStrategy backoff = new BackoffIdleStrategy(0, 20, 20_000, 1_000_000);
    private final boolean neverWaits;
    private int committedCount;

    private @Nullable Chunk chunk;
    private byte[] bytes = NO_BYTES;
    private int position;
    private int warmUntil;
    private long lastSendTime;
    private boolean streaming;
    private int originCount;
    private int stagedPlace;
    private int stagedEnd;

    private int flags;
    private long suppliedTime;
    private long tag;

    /**
     * Creates a writer.
     *
     * @param neverWaits whether to spill without limit when the ring is full; the caller then heeds {@link #hasRoom}
     */
    public RingWriter(Ring ring, boolean neverWaits) {
        this.ring = ring;
        this.neverWaits = neverWaits;
        committed = new int[Math.min(MAX_BATCH, ring.size())];
    }

    /** Sets the numbers of the next event to be staged. */
    public void describe(int flags, long suppliedTime, long tag) {
        this.flags = (flags & EventFlags.SUPPLIED_TIME) != 0 || tag != 0 ? flags | Layout.EXTENDED : flags;
        this.suppliedTime = suppliedTime;
        this.tag = tag;
    }

    /** Writes all but the body, over any event that was not committed. Returns where in {@link #bytes} the body goes. */
    public int stage(Origin origin, long version, IdSet matches, PaddedKey key, Slice properties, int bodyLength) {
        int addressSize = matches.size() * Integer.BYTES + key.length();
        long counts = Layout.counts(matches.size(), 0, 0, key.length());
        int addressAt = stageHeader(origin, version, counts, addressSize, properties, bodyLength);
        Address.writeContent(bytes, addressAt, matches, key);
        return addressAt + addressSize + properties.length();
    }

    /** As the other {@code stage}, from an {@link Address} that holds for this version. */
    public int stage(Origin origin, long version, byte[] address, int at, Slice properties, int bodyLength) {
        long counts = Address.counts(address, at);
        int addressSize = Layout.matchCount(counts) * Integer.BYTES + Layout.keyLength(counts);
        int addressAt = stageHeader(origin, version, counts, addressSize, properties, bodyLength);
        System.arraycopy(address, at + Address.CONTENT, bytes, addressAt, addressSize);
        return addressAt + addressSize + properties.length();
    }

    public byte[] bytes() {
        return bytes;
    }

    public void commit() {
        committed[committedCount++] = stagedPlace;
        position = stagedEnd;
    }

    /**
     * Sends all committed events, and returns the last one's sequence or {@link Publisher#DEFERRED}. If this throws, none
     * was sent, and none will be.
     */
    public long send() {
        if (committedCount == 0) {
            return Publisher.DEFERRED;
        }
        int count = committedCount;
        stampTime(count);
        committedCount = 0;
        long index;
        try {
            index = ring.offer(committed, count, neverWaits);
            if (index == Ring.FULL) {
                index = sendToFullRing(count);
            }
        } catch (IllegalStateException refused) {
            position = Layout.offset(committed[0]);
            originCount = Math.min(originCount, position / Layout.HEADER_BYTES);
            throw refused;
        }
        afterSending();
        return index == Ring.FULL ? Publisher.DEFERRED : ring.sequenceOf(index);
    }

    /** Commits the staged event and sends it, with any before it, if the ring has room now; else leaves it staged. */
    public boolean tryCommitAndSend() {
        committed[committedCount] = stagedPlace;
        return trySend(committedCount + 1, stagedEnd);
    }

    /** Sends all committed events if the ring has room now. */
    public boolean trySend() {
        return committedCount == 0 || trySend(committedCount, position);
    }

    private boolean trySend(int count, int end) {
        stampTime(count);
        if (ring.offer(committed, count, neverWaits) == Ring.FULL
                && ring.offerAfterRelief(committed, count, neverWaits) == Ring.FULL) {
            return false;
        }
        committedCount = 0;
        position = end;
        afterSending();
        return true;
    }

    public static void checkNotInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new IllegalStateException("interrupted while waiting for room in the ring; nothing was published");
        }
    }

    /** Tells whether the ring is open and keeping up. */
    public boolean hasRoom() {
        if (ring.signals.any(Signals.CONGESTED)) {
            ring.relieve();
        }
        return !ring.signals.any(Signals.CONGESTED | Signals.CLOSING);
    }

    public boolean isSpilling() {
        return ring.signals.any(Signals.SPILLING);
    }

    /** Gives the chunk back. Events that were committed and not sent are dropped. */
    public void release() {
        if (chunk != null && position == 0) {
            ring.giveBackUnused(chunk);
        } else if (chunk != null) {
            ring.retire(chunk);
        }
        committedCount = 0;
        chunk = null;
        bytes = NO_BYTES;
        position = 0;
        warmUntil = 0;
        originCount = 0;
    }

    /** Writes the header and properties, and returns where the address goes between them. */
    private int stageHeader(
            Origin origin, long version, long counts, int addressSize, Slice properties, int bodyLength) {
        int headerBytes = Layout.headerBytes(flags);
        int propertiesLength = properties.length();
        int size = BitUtil.align(headerBytes + addressSize + propertiesLength + bodyLength, Layout.ALIGNMENT);
        Chunk target = chunk;
        if (target == null || size > bytes.length - position || committedCount == committed.length || isLarge()) {
            target = makeRoom(size);
        }
        byte[] out = bytes;
        int at = position;
        Layout.putLong(out, at + Layout.COUNTS, counts | Layout.counts(0, indexOf(target, origin), flags, 0));
        Layout.putLong(out, at + Layout.LENGTHS, ((long) bodyLength << 32) | propertiesLength);
        Layout.putLong(out, at + Layout.VERSION, version);
        if (headerBytes == Layout.EXTENDED_HEADER_BYTES) {
            Layout.putLong(out, at + Layout.SUPPLIED_TIME, suppliedTime);
            Layout.putLong(out, at + Layout.TAG, tag);
        }
        if (propertiesLength > 0) {
            properties.copyTo(out, at + headerBytes + addressSize);
        }
        stagedPlace = Layout.place(target, at);
        stagedEnd = at + size;
        return at + headerBytes;
    }

    private boolean isLarge() {
        return bytes.length > Chunk.STANDARD_BYTES;
    }

    /**
     * The lines ahead were last read by another core, and claiming a slot waits until this one has won back those that
     * it wrote. Touching many at once, now that the event is on its way, pays for that wait once rather than each time.
     */
    private void afterSending() {
        if (isLarge()) {
            release();
        } else if (position + WARM_LEAD_BYTES > warmUntil) {
            int from = Math.max(position, warmUntil);
            warmUntil = Math.min(bytes.length, position + (streaming ? STREAMING_WARM_BYTES : WARM_LEAD_BYTES));
            for (int at = from; at < warmUntil; at += BitUtil.CACHE_LINE_LENGTH) {
                bytes[at] = 0;
            }
        }
    }

    private Chunk makeRoom(int size) {
        send();
        if (chunk != null && !isLarge() && size <= bytes.length - position) {
            return chunk;
        }
        release();
        Chunk fresh = ring.takeChunk(size);
        chunk = fresh;
        bytes = fresh.bytes;
        return fresh;
    }

    @SuppressWarnings("ReferenceEquality") // an exchange has one origin
    private int indexOf(Chunk target, Origin origin) {
        if (originCount == 0 || target.origins[originCount - 1] != origin) {
            // An event staged here before, and never committed, gives up the index that it took.
            originCount = Math.min(originCount, position / Layout.HEADER_BYTES) + 1;
            if (target.origins[originCount - 1] != origin) { // storing a reference costs a collector's barrier
                target.origins[originCount - 1] = origin;
            }
        }
        return originCount - 1;
    }

    private void stampTime(int count) {
        long now = ring.clock.getAsLong();
        streaming = now - lastSendTime < STREAMING_GAP_NANOS * count;
        lastSendTime = now;
        for (int i = 0; i < count; i++) {
            Layout.putLong(bytes, Layout.offset(committed[i]) + Layout.RECORDED_TIME, now);
        }
    }

    private long sendToFullRing(int count) {
        long index;
        backoff.reset();
        while ((index = ring.offerAfterRelief(committed, count, neverWaits)) == Ring.FULL) {
            if (neverWaits || !waitBriefly()) {
                ring.spill(committed, count, !neverWaits);
                break;
            }
            stampTime(count);
        }
        return index;
    }

    /** Returns false, at once, if the ring is waiting for this very thread. */
    private boolean waitBriefly() {
        HandlerScope handlers = ring.handlers();
        if (handlers.waitsForCurrentThread()) {
            return false;
        }
        checkNotInterrupted();
        handlers.noteWaiting(true);
        backoff.idle();
        handlers.noteWaiting(false);
        return true;
    }
}
