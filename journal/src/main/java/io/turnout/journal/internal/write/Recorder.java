package io.turnout.journal.internal.write;

import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.Matches;
import io.turnout.engine.spi.RingReader;
import io.turnout.journal.internal.format.BatchBuilder;
import io.turnout.journal.internal.format.Span;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that reads the ring and the broker's records into batches. A batch is written when it is full, when
 * someone waits for it, when traffic pauses, or after a few milliseconds.
 */
final class Recorder extends Worker implements RingReader.Visitor {
    static final int POLL_LIMIT = 1024;

    /** Waking this thread costs a publisher microseconds, so while traffic flows it wakes itself. */
    private static final long NAP_NANOS = 1_000_000;

    private static final long SHORT_NAP_NANOS = 20_000;
    private static final long HELD_BACK_NAP_NANOS = 20_000_000;
    private static final int EMPTY_NAPS_BEFORE_SLEEP = 10;
    private static final long LINGER_NANOS = 5_000_000;

    private final EngineAccess engine;
    private final RingReader ring;
    private final int ringSize;
    private final RecordFilter filter;
    private final ClosedQueues closedQueues;
    private final RecordQueue records;
    private final BatchBuilder batch;
    private final ExchangeIds exchangeIds;
    private final Roller roller;
    private final SequenceLease lease;
    private final Disk disk;
    private volatile Worker reader = this;
    private volatile boolean detached;
    private volatile boolean asleep;
    private int emptyNaps;
    private long lastCommitNanos;

    Recorder(EngineAccess engine, Options options, Shared shared, ExchangeIds exchangeIds, Roller roller) {
        super("turnout-journal", options.directory(), shared.marks());
        this.engine = engine;
        this.exchangeIds = exchangeIds;
        this.roller = roller;
        records = shared.records();
        closedQueues = shared.commit().closedQueues;
        lease = shared.lease();
        disk = shared.disk();
        filter = new RecordFilter(options.patterns());
        Span start = roller.written();
        batch = new BatchBuilder(start.lastSequence, start.lastTicket);
        ringSize = engine.ringSize();
        ring = engine.openReader("journal", () -> reader.wake());
    }

    /** Asks for all up to here to be written without delay. */
    void requestWrite(long sequence, long ticket) {
        if (marks.writeWanted.raise(sequence, ticket) && marks.writeWanted.isAheadOf(marks.written)) {
            wake();
        }
    }

    void wakeIfAsleep() {
        if (asleep) {
            asleep = false;
            wake();
        }
    }

    /** Lets the engine go on alone, once this thread reads no more. */
    void detach() {
        detached = true;
        ring.close();
    }

    /** Gives this stopped thread's place in the ring to another, or returns null if it has let go of it. */
    @Nullable
    LeaseKeeper handOver(Options options) {
        if (detached) {
            return null;
        }
        LeaseKeeper successor = new LeaseKeeper(engine, options, lease, ring);
        reader = successor;
        successor.start();
        return successor;
    }

    @Override
    public void onEvent(EventView event, Matches matches) {
        closedQueues.onEvent(event, matches);
        if (filter.accepts(event, matches)) {
            if (event.exchangeId() == 0) {
                exchangeIds.identify(event, matches);
            }
            batch.add(event);
            if (batch.isFull()) {
                try {
                    flush(event.sequence());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }

    @Override
    void step() throws IOException {
        boolean heldBack = disk.holdsBack();
        int read = heldBack ? 0 : drain();
        if (isCommitDue(read)) {
            commit();
        }
        roller.rollIfDue();
        if (heldBack) {
            LockSupport.parkNanos(HELD_BACK_NAP_NANOS);
        } else {
            rest(read);
        }
    }

    @Override
    void finish() throws IOException {
        readUpTo(engine.lastSequence());
        commit();
    }

    /** Holds publishers back, but not the engine's closing, which would otherwise wait for ever for this reader. */
    @Override
    void afterFailure() {
        while (!isStopping() && !engine.isClosing()) {
            LockSupport.parkNanos(HELD_BACK_NAP_NANOS);
        }
        if (!isStopping()) {
            detach();
        }
    }

    /** Reads what the ring holds, but stops now and then to look after requests. */
    private int drain() throws IOException {
        int total = 0;
        int read;
        do {
            read = poll();
            total += read;
        } while (read == POLL_LIMIT && total < 4 * POLL_LIMIT);
        return total;
    }

    private int poll() throws IOException {
        lease.coverReading(ring.position() + POLL_LIMIT);
        try {
            return ring.poll(this, POLL_LIMIT);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private boolean isCommitDue(int read) {
        if (ring.position() == marks.written.sequence() && records.waitingBytes() == 0) {
            return false;
        }
        return marks.writeWanted.isAheadOf(marks.written)
                || marks.followers.get() > 0
                || records.waitingBytes() >= BatchBuilder.FULL_BYTES
                || (read == 0 && records.waitingBytes() == 0)
                || System.nanoTime() - lastCommitNanos >= LINGER_NANOS;
    }

    private void commit() throws IOException {
        long lastTicket = records.lastTicket();
        for (RecordQueue.Chunk chunk; batch.span().lastTicket < lastTicket && (chunk = records.take()) != null; ) {
            readUpTo(chunk.afterSequence);
            batch.addRecords(chunk.bytes, chunk.length, chunk.count, chunk.lastTicket);
            flush(ring.position());
            if (records.giveBack(chunk)) {
                marks.announce();
            }
        }
        flush(ring.position());
    }

    private void readUpTo(long sequence) throws IOException {
        while (ring.position() < sequence) {
            if (poll() == 0) {
                if (sequence > engine.lastSequence()) {
                    throw new IllegalStateException("a record names sequence " + sequence + ", which no event has had");
                }
                LockSupport.parkNanos(SHORT_NAP_NANOS); // a publisher has claimed a slot and is about to fill it
            }
        }
    }

    private void flush(long position) throws IOException {
        if (!batch.span().isEmpty()) {
            roller.append(batch);
            batch.clear();
        }
        roller.reached(exchangeIds.identifiedUpTo(position, batch.span().lastTicket));
        lastCommitNanos = System.nanoTime();
    }

    private void rest(int read) {
        emptyNaps = read > 0 || records.waitingBytes() > 0 ? 0 : emptyNaps + 1;
        if (read >= 4 * POLL_LIMIT) {
            return;
        }
        if (read >= ringSize / 4) {
            LockSupport.parkNanos(SHORT_NAP_NANOS);
        } else if (emptyNaps < EMPTY_NAPS_BEFORE_SLEEP || !ring.wakeOnNextEvent()) {
            LockSupport.parkNanos(NAP_NANOS);
        } else {
            asleep = true;
            if (records.waitingBytes() == 0 && !isStopping()) {
                LockSupport.park(this);
            }
            asleep = false;
        }
    }
}
