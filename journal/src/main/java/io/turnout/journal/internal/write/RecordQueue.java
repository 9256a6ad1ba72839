package io.turnout.journal.internal.write;

import io.turnout.journal.internal.format.BatchBuilder;
import io.turnout.journal.internal.format.Bytes;
import io.turnout.journal.internal.format.Format;
import io.turnout.journal.internal.format.RecordDecoder;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Carries encoded records from the broker to the recorder, which holds the lock only to move a chunk. */
final class RecordQueue {
    private static final long ROOMY_BYTES = 16 << 20;
    private static final int MAX_RECORD_BYTES = 1 << 30;

    /** The records of one batch. */
    static final class Chunk {
        byte[] bytes = new byte[BatchBuilder.FULL_BYTES];
        int length;
        int count;
        long afterSequence = -1;
        long lastTicket;
    }

    private final ArrayDeque<Chunk> waiting = new ArrayDeque<>();
    private final ArrayDeque<Chunk> spare = new ArrayDeque<>();
    private long spareBytes;
    private volatile long waitingBytes;
    private volatile long lastTicket;

    RecordQueue(long lastTicket) {
        this.lastTicket = lastTicket;
        spare.push(new Chunk()); // one to fill while the other is written
        spare.push(new Chunk());
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // only under this monitor
    synchronized long add(int kind, long afterSequence, byte[] payload, int offset, int length) {
        if (length > MAX_RECORD_BYTES) {
            throw new IllegalArgumentException("a record is limited to 1 GiB");
        }
        int size = Format.RECORD_HEADER_BYTES + length;
        Chunk chunk = waiting.peekLast();
        if (chunk == null || chunk.length + size > BatchBuilder.FULL_BYTES) {
            chunk = spare.isEmpty() ? new Chunk() : spare.pop();
            spareBytes = Math.max(0, spareBytes - chunk.bytes.length);
            chunk.bytes = Bytes.atLeast(chunk.bytes, size);
            waiting.add(chunk);
        }
        chunk.length = RecordDecoder.encode(chunk.bytes, chunk.length, kind, afterSequence, payload, offset, length);
        chunk.count++;
        chunk.afterSequence = Math.max(chunk.afterSequence, afterSequence);
        chunk.lastTicket = ++lastTicket;
        waitingBytes += size;
        return chunk.lastTicket;
    }

    synchronized @Nullable Chunk take() {
        return waiting.poll();
    }

    /** Takes back a chunk that has been written, and tells whether that made room. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // only under this monitor
    synchronized boolean giveBack(Chunk chunk) {
        boolean hadRoom = hasRoom();
        waitingBytes -= chunk.length;
        chunk.length = 0;
        chunk.count = 0;
        chunk.afterSequence = -1;
        if (spareBytes < ROOMY_BYTES) {
            spareBytes += chunk.bytes.length;
            spare.push(chunk);
        }
        return !hadRoom && hasRoom();
    }

    long waitingBytes() {
        return waitingBytes;
    }

    boolean hasRoom() {
        return waitingBytes < ROOMY_BYTES;
    }

    long lastTicket() {
        return lastTicket;
    }
}
