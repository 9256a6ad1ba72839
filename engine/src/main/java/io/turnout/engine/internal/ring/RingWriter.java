package io.turnout.engine.internal.ring;

import io.turnout.engine.Publisher;
import io.turnout.engine.Slice;
import io.turnout.engine.internal.match.IdSet;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.spi.EventFlags;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * Writes one thread's events into chunks and offers them to the ring. An event is staged, its body is written, it is
 * committed, and then all committed events are sent together.
 */
public final class RingWriter {
    /** A writer that never waits sends by itself at this many events, and at the end of each chunk. */
    private static final int MOST_UNSENT = 256;

    private static final int FIRST_CAPACITY = 8;
    private static final int WARM_LEAD_BYTES = 512;
    private static final int STREAMING_WARM_BYTES = 4096;
    private static final long STREAMING_GAP_NANOS = 1000;
    private static final byte[] NO_BYTES = {};

    public final RoomWaiter waiter;
    private final Ring ring;
    private final boolean neverWaits;
    private final int leastChunkBytes;
    private final long batchLimitBytes;
    /** The chunks before the current one that hold committed events. */
    private final List<Chunk> filled = new ArrayList<>();

    private long filledBytes;
    private int[] committed = new int[FIRST_CAPACITY];
    private int committedCount;
    /** The committed events that wait for a batch's flush, rather than being on their way. */
    private int heldCount;
    /** The count at which a batch is full, by events or by bytes. */
    private int batchLimit;

    private @Nullable Chunk chunk;
    private byte[] bytes = NO_BYTES;
    private int position;
    private int warmUntil;
    private long lastSendTime;
    private boolean streaming;
    private int originCount;
    private int stagedPlace;
    private int stagedEnd;
    private long lastTriedIndex;

    private int flags;
    private long suppliedTime;
    private long tag;

    /**
     * Creates a writer.
     *
     * @param neverWaits whether to spill without limit when the ring is full; the caller then heeds {@link #hasRoom}
     */
    public RingWriter(Ring ring, boolean neverWaits) {
        this(ring, neverWaits, Chunk.STANDARD_BYTES, null);
    }

    private RingWriter(Ring ring, boolean neverWaits, int leastChunkBytes, @Nullable Semaphore turns) {
        this.ring = ring;
        this.neverWaits = neverWaits;
        this.leastChunkBytes = leastChunkBytes;
        waiter = new RoomWaiter(ring.handlers(), turns);
        batchLimitBytes = ring.batchLimitBytes();
        batchLimit = ring.size();
    }

    /** Returns a writer of which there may be thousands: it takes small chunks, and waits its turn for a full ring. */
    public static RingWriter pooled(Ring ring) {
        return new RingWriter(ring, false, Chunk.SMALLEST_BYTES, ring.pooledWriterTurns);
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
        addStaged();
        committedCount++;
        position = stagedEnd;
    }

    /** Commits an event that stays until {@link #send}. If there is no room for it, this drops them all and throws. */
    public void commitToBatch() {
        if (isBatchFull()) {
            int count = committedCount;
            dropCommitted();
            throw new IllegalStateException("the batch is too large, and none of its " + (count + 1)
                    + " events was published: it can hold " + ring.size() + " events and " + batchLimitBytes
                    + " bytes between flushes");
        }
        commit();
        heldCount = committedCount;
    }

    public boolean isBatchFull() {
        return committedCount >= batchLimit;
    }

    long heldBytes() {
        return heldCount == 0 ? 0 : filledBytes + bytes.length;
    }

    void dropBatch() {
        if (committedCount > 0) {
            dropCommitted();
        }
    }

    public int heldCount() {
        return heldCount;
    }

    /** Tells whether the ring has room now for the committed events and one more, or never will have. */
    public boolean hasRoomForBatchAndStaged() {
        if (isBatchFull() || ring.hasRoomFor(committedCount + 1)) {
            return true;
        }
        ring.relieve();
        return ring.hasRoomFor(committedCount + 1);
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
        heldCount = 0;
        long index;
        try {
            stampTime(count);
            index = ring.offer(committed, count, neverWaits, false);
            if (index == Ring.FULL) {
                index = sendToFullRing(count);
            }
        } catch (RuntimeException refused) {
            dropCommitted();
            throw refused;
        }
        afterSending();
        return index == Ring.FULL ? Publisher.DEFERRED : ring.sequenceOf(index);
    }

    /** Commits the staged event and sends it, with any before it, if the ring has room now; else leaves it staged. */
    public boolean tryCommitAndSend() {
        addStaged();
        return trySend(committedCount + 1, stagedEnd);
    }

    /** Returns the sequence of the event that {@link #tryCommitAndSend} has just sent. */
    public long lastTriedSequence() {
        return ring.sequenceOf(lastTriedIndex);
    }

    /** Sends all committed events if the ring has room now. */
    public boolean trySend() {
        return committedCount == 0 || trySend(committedCount, position);
    }

    /** Sends all committed events through the spill, whatever its limit. Returns false if the engine has closed. */
    public boolean sendWithoutWaiting() {
        if (committedCount > 0) {
            stampTime(committedCount);
            try {
                ring.spill(committed, committedCount, false);
            } catch (IllegalStateException closed) {
                return false;
            }
            afterSending();
        }
        return true;
    }

    private boolean trySend(int count, int end) {
        stampTime(count);
        lastTriedIndex = ring.offer(committed, count, neverWaits, false);
        if (lastTriedIndex == Ring.FULL) {
            lastTriedIndex = ring.offerAfterRelief(committed, count, neverWaits, false);
            if (lastTriedIndex == Ring.FULL) {
                return false;
            }
        }
        position = end;
        afterSending();
        return true;
    }

    /** Tells whether the ring is open and keeping up. */
    public boolean hasRoom() {
        if (ring.signals.any(Signals.CONGESTED)) {
            ring.relieve();
        }
        return !ring.signals.any(Signals.CONGESTED | Signals.CLOSING);
    }

    public boolean hasFreeSlot() {
        ring.relieve();
        return hasRoom() && ring.sequencer.hasAvailableCapacity(committedCount + 1);
    }

    public boolean isSpilling() {
        return ring.signals.any(Signals.SPILLING);
    }

    /** Gives the chunk back. No event may be committed and unsent. */
    public void release() {
        if (chunk != null && position == 0) {
            ring.giveBackUnused(chunk);
        } else if (chunk != null) {
            ring.retire(chunk);
        }
        forgetChunk();
    }

    private void forgetChunk() {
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
        if (target == null || size > bytes.length - position || isLarge() || (neverWaits && mustSend())) {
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

    private boolean mustSend() {
        return committedCount == MOST_UNSENT || isBatchFull();
    }

    private void addStaged() {
        if (committedCount == committed.length) {
            committed = Arrays.copyOf(committed, 2 * committedCount);
        }
        committed[committedCount] = stagedPlace;
    }

    /** Takes the committed events' room back, so that refused events cost nothing. */
    private void dropCommitted() {
        int start = Layout.offset(committed[0]);
        if (filled.isEmpty()) {
            position = start;
        } else {
            position = 0;
            filled.subList(start > 0 ? 1 : 0, filled.size()).forEach(ring::giveBackUnused);
            filled.subList(start > 0 ? 1 : 0, filled.size()).clear();
            retireFilled();
        }
        originCount = Math.min(originCount, position / Layout.HEADER_BYTES);
        committedCount = 0;
        heldCount = 0;
    }

    private void retireFilled() {
        for (int i = 0; i < filled.size(); i++) {
            ring.retire(filled.get(i));
        }
        filled.clear();
        filledBytes = 0;
        batchLimit = ring.size();
    }

    private boolean isLarge() {
        return bytes.length > Chunk.STANDARD_BYTES;
    }

    /**
     * The lines ahead were last read by another core, and claiming a slot waits until this one has won back those that
     * it wrote. Touching many at once, now that the event is on its way, pays for that wait once rather than each time.
     */
    private void afterSending() {
        committedCount = 0;
        heldCount = 0;
        if (filledBytes > 0) {
            retireFilled();
        }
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
        if (neverWaits) {
            send();
        }
        if (chunk != null && !isLarge() && size <= bytes.length - position) {
            return chunk;
        }
        if (chunk != null && committedCount > 0 && position > 0) {
            filled.add(chunk);
            filledBytes += bytes.length;
            batchLimit = filledBytes > batchLimitBytes ? committedCount : batchLimit;
            forgetChunk();
        } else {
            release();
        }
        Chunk fresh = ring.takeChunk(Math.max(size, leastChunkBytes));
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
        if (filledBytes > 0) {
            stampAcrossChunks(count, now);
            return;
        }
        for (int i = 0; i < count; i++) {
            Layout.putLong(bytes, Layout.offset(committed[i]) + Layout.RECORDED_TIME, now);
        }
    }

    private void stampAcrossChunks(int count, long now) {
        for (int i = 0; i < count; ) {
            Chunk holder = ring.chunks.byId(Layout.chunkId(committed[i]));
            for (; i < count && Layout.chunkId(committed[i]) == holder.id; i++) {
                Layout.putLong(holder.bytes, Layout.offset(committed[i]) + Layout.RECORDED_TIME, now);
            }
        }
    }

    private long sendToFullRing(int count) {
        boolean reserved = false;
        waiter.begin();
        try {
            long index;
            while ((index = ring.offerAfterRelief(committed, count, neverWaits, reserved)) == Ring.FULL) {
                if (neverWaits || !waiter.waitBriefly()) {
                    ring.spill(committed, count, !neverWaits);
                    break;
                }
                reserved = reserved || (count > 1 && ring.signals.set(Signals.RESERVED, true));
                stampTime(count);
            }
            return index;
        } finally {
            if (reserved) {
                ring.signals.set(Signals.RESERVED, false);
            }
        }
    }
}
