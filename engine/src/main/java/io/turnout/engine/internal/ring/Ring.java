package io.turnout.engine.internal.ring;

import static io.turnout.engine.internal.ring.Signals.CLOSED;
import static io.turnout.engine.internal.ring.Signals.CLOSING;
import static io.turnout.engine.internal.ring.Signals.CONGESTED;
import static io.turnout.engine.internal.ring.Signals.HELD;
import static io.turnout.engine.internal.ring.Signals.OVER_BUDGET;
import static io.turnout.engine.internal.ring.Signals.SLEEPERS;
import static io.turnout.engine.internal.ring.Signals.SPILLING;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.InsufficientCapacityException;
import com.lmax.disruptor.MultiProducerSequencer;
import com.lmax.disruptor.Sequence;
import io.turnout.engine.spi.HandlerScope;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;

/**
 * Gives an engine's events their one order. A slot holds only the place of an event in a {@link Chunk}, so an event is
 * written before it takes a slot, and may be of any size.
 *
 * <p>Offering an event takes no lock. The monitor guards the rest, which happens once a chunk or when the ring is full.
 * An index counts slots from 0; users see it with a base added, as a sequence.
 */
public final class Ring {
    static final long FULL = -1;
    /** The slot of an event that was refused after it had claimed one. */
    static final int VOID = -1;

    private static final int POLLING_POOLED_WRITERS = 16;
    private static final long LEAST_BATCH_BYTES = 1 << 20;

    final MultiProducerSequencer sequencer;
    final Semaphore pooledWriterTurns = new Semaphore(POLLING_POOLED_WRITERS, true);
    final Signals signals = new Signals();
    final ChunkPool chunks;
    final LongSupplier clock;
    private final HandlerScope handlers = new HandlerScope();
    /** Replays of this engine's journal. They publish as handlers do, but wait for room, since the ring never waits for them. */
    private final HandlerScope followers = new HandlerScope();

    private final BatchBudget batchBudget = new BatchBudget(this);
    private final int[] slots;
    /** What all readers had passed when last asked. It alone gates writers, so readers come and go safely. */
    final Sequence floor = new Sequence();

    private final long budgetBytes;
    private final long spillLimitBytes;
    final Spill spill = new Spill();
    private final Causes causes = new Causes(this);
    private long spilledBytes;
    private volatile Cursor[] cursors = {};
    /** Set before any event, so the ring itself carries it to other threads. */
    private long base;

    public Ring(int size, long budgetBytes, long spillLimitBytes, LongSupplier clock) {
        // Readers wait in their own ways; this strategy is the one that costs publishers nothing.
        sequencer = new MultiProducerSequencer(size, new BusySpinWaitStrategy());
        sequencer.addGatingSequences(floor);
        slots = new int[size];
        chunks = new ChunkPool(budgetBytes);
        this.budgetBytes = budgetBytes;
        this.spillLimitBytes = spillLimitBytes;
        this.clock = clock;
    }

    public HandlerScope handlers() {
        return handlers;
    }

    public HandlerScope followers() {
        return followers;
    }

    public BatchBudget batchBudget() {
        return batchBudget;
    }

    public Causes causes() {
        return causes;
    }

    public long timeNanos() {
        return clock.getAsLong();
    }

    public int size() {
        return slots.length;
    }

    public synchronized void startSequencesAt(long first) {
        if (sequencer.getCursor() >= 0) {
            throw new IllegalStateException("this engine has already published an event");
        }
        base = first;
    }

    public long lastSequence() {
        return sequenceOf(sequencer.getCursor());
    }

    /** Refuses all publishers but handlers and inlets. */
    public void beginClosing() {
        signals.set(CLOSING, true);
        VarHandle.fullFence();
    }

    /** Refuses all publishers. */
    public void close() {
        signals.set(CLOSING | CLOSED, true);
        VarHandle.fullFence();
    }

    public boolean isClosed() {
        return signals.any(CLOSED);
    }

    public boolean isClosing() {
        return signals.any(CLOSING);
    }

    /** Tells whether every reader has read every event, with none waiting in the spill. */
    public synchronized boolean isDrained() {
        relieve();
        return spill.isEmpty() && floor.get() == sequencer.getCursor();
    }

    /** Gives up the memory that publishers who have gone made the ring take. */
    public synchronized void trim() {
        relieve();
        chunks.trim();
    }

    long batchLimitBytes() {
        return Math.max(LEAST_BATCH_BYTES, Math.max(budgetBytes, spillLimitBytes));
    }

    /** Tells whether {@link #offer} would take this many events now. */
    boolean hasRoomFor(int count) {
        if (refuses(signals.get(), false)) {
            throw closed();
        }
        return !signals.any(CONGESTED | HELD) && sequencer.hasAvailableCapacity(count);
    }

    long sequenceOf(long index) {
        return base + index;
    }

    int placeAt(long index) {
        return slots[(int) index & (slots.length - 1)];
    }

    /**
     * Sequences the events and returns the last one's index, or {@link #FULL}.
     *
     * @param untilClosed whether this publisher, like any handler, may go on while the engine drains
     * @param reserved whether this publisher is the one that raised {@link Signals#RESERVED}
     */
    long offer(int[] places, int count, boolean untilClosed, boolean reserved) {
        int raised = signals.peek();
        if ((raised & (CONGESTED | HELD | CLOSING)) != 0) {
            if (refuses(raised, untilClosed)) {
                throw closed();
            }
            int exempt = (reserved ? Signals.RESERVED : 0) | (untilClosed ? HELD : 0);
            if ((raised & (CONGESTED | HELD) & ~exempt) != 0) {
                return FULL;
            }
        }
        long last = claim(count);
        if (last != FULL) {
            // The claim was a full fence: whoever raised a signal too late to be seen here will see the claim.
            raised = signals.get();
            boolean refused = refuses(raised, untilClosed);
            if ((raised & Signals.TRACING) != 0) {
                causes.onSequenced(sequenceOf(last), count);
            }
            for (int i = 0; i < count; i++) {
                fill(last - count + 1 + i, refused ? VOID : places[i]);
            }
            wakeSleepers(raised);
            if (refused) {
                throw closed();
            }
        }
        return last;
    }

    /** As {@link #offer}, after taking back all that the readers have passed. */
    long offerAfterRelief(int[] places, int count, boolean untilClosed, boolean reserved) {
        relieve();
        return offer(places, count, untilClosed, reserved);
    }

    /** Takes the events without waiting, for a caller that the ring itself may be waiting for. They stay together. */
    synchronized void spill(int[] places, int count, boolean bounded) {
        if (signals.any(CLOSED)) {
            throw closed();
        }
        if (bounded && spilledBytes >= spillLimitBytes) {
            throw new IllegalStateException(
                    "the ring is full, and the events that handlers have published since fill the"
                            + " spill's limit of " + spillLimitBytes + " bytes");
        }
        for (int i = 0; i < count; i++) {
            spill.add(places[i], count - i);
            causes.onSpilled();
        }
        signals.set(SPILLING, true);
        VarHandle.fullFence(); // a reader that has just advanced either sees the signal or is seen below
        relieve();
    }

    synchronized Chunk takeChunk(int minimumBytes) {
        return chunks.take(minimumBytes);
    }

    synchronized void giveBackUnused(Chunk chunk) {
        chunks.giveBack(chunk);
    }

    /** Takes a chunk back. All its events must be in the ring or the spill. */
    synchronized void retire(Chunk chunk) {
        if (spill.isEmpty()) {
            chunks.retire(chunk, sequencer.getCursor());
        } else {
            spill.add(Layout.place(chunk, Spill.END_OF_CHUNK), 1);
            spilledBytes += chunk.bytes.length;
        }
        relieve();
    }

    /** Frees the slots and chunks that all readers have passed, and moves spilled events into the room. */
    synchronized void relieve() {
        floor.set(passedIndex());
        boolean overBudget = chunks.reclaim(floor.get()) > budgetBytes;
        while (!spill.isEmpty() && !overBudget) {
            int count = spill.firstCount();
            if (Layout.offset(spill.get(0)) == Spill.END_OF_CHUNK) {
                Chunk chunk = chunks.byId(Layout.chunkId(spill.get(0)));
                spilledBytes -= chunk.bytes.length;
                chunks.retire(chunk, sequencer.getCursor());
                overBudget = chunks.reclaim(floor.get()) > budgetBytes;
            } else if (!unspill(count)) {
                break;
            }
            spill.removeFirst(count);
        }
        signals.set(OVER_BUDGET, overBudget);
        signals.set(SPILLING, !spill.isEmpty());
    }

    /** Starts a cursor at the floor, the only index known to have nothing unpublished or overwritten behind it. */
    synchronized Cursor openCursor(Runnable wake) {
        relieve();
        Cursor cursor = new Cursor(floor.get(), sequencer.getCursor(), wake);
        Cursor[] more = Arrays.copyOf(cursors, cursors.length + 1);
        more[cursors.length] = cursor;
        cursors = more;
        return cursor;
    }

    synchronized void moveCursor(Cursor cursor, long passed) {
        cursor.passed.set(passed);
        cursor.openedAt = passed;
    }

    synchronized void hold(Cursor cursor, boolean held) {
        cursor.holdsPublishers = held;
        boolean any = false;
        for (Cursor open : cursors) {
            any |= open.holdsPublishers;
        }
        signals.set(HELD, any);
    }

    synchronized void closeCursor(Cursor cursor) {
        hold(cursor, false);
        cursors = Arrays.stream(cursors).filter(open -> !open.equals(cursor)).toArray(Cursor[]::new);
        relieve();
    }

    private long passedIndex() {
        if (cursors.length == 0) {
            return sequencer.getHighestPublishedSequence(floor.get() + 1, sequencer.getCursor());
        }
        long passed = Long.MAX_VALUE;
        for (Cursor cursor : cursors) {
            passed = Math.min(passed, cursor.passed.get());
        }
        return passed;
    }

    private long claim(int count) {
        try {
            return sequencer.tryNext(count);
        } catch (InsufficientCapacityException full) {
            return FULL;
        }
    }

    private boolean unspill(int count) {
        long last = claim(count);
        if (last == FULL) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            long index = last - count + 1 + i;
            causes.onUnspilled(sequenceOf(index));
            fill(index, spill.get(i));
        }
        wakeSleepers(signals.get());
        return true;
    }

    private void fill(long index, int place) {
        slots[(int) index & (slots.length - 1)] = place;
        sequencer.publish(index);
    }

    private void wakeSleepers(int raised) {
        if ((raised & SLEEPERS) != 0 && signals.set(SLEEPERS, false)) {
            for (Cursor cursor : cursors) {
                cursor.wakeIfAsked();
            }
        }
    }

    private boolean refuses(int raised, boolean untilClosed) {
        return (raised & CLOSING) != 0 && ((raised & CLOSED) != 0 || !(untilClosed || isInHandler()));
    }

    private boolean isInHandler() {
        return handlers.isInside() || followers.isInside();
    }

    private static IllegalStateException closed() {
        return new IllegalStateException("the engine is closed");
    }
}
