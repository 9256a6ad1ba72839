package io.turnout.broker.internal.store;

import io.turnout.broker.internal.loop.SteadyClock;
import io.turnout.broker.spi.MemoryBudget;
import io.turnout.journal.JournalException;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordLog;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What all queues share, and the choice between memory and the journal. A queue keeps its oldest messages off the heap,
 * and past its allowance only their sequences, so a stalled consumer's backlog takes no memory from the others.
 */
public final class Storage implements AutoCloseable {
    private static final int ALLOWANCE_BLOCKS = (8 << 20) / Blocks.BLOCK_BYTES;
    private static final int TIGHT_ALLOWANCE_BLOCKS = (64 << 10) / Blocks.BLOCK_BYTES;
    private static final int PAGES_FREED_PER_TURN = 128;

    /** The index stays on the heap up to this share of its account's limit, which falls as other accounts fill. */
    private static final int INDEX_CACHE_ONE_IN = 8;

    /** Resident messages stop at half of it, which leaves this share for what is read ahead. */
    private static final int READ_AHEAD_ONE_IN = 4;

    /** Backlogs that are more finely interleaved are cheaper to read side by side than each ahead by itself. */
    private static final long WIDEST_GAP_FOR_ONE_READER = 8;

    final Pages pages;
    /** Pages that a purge has taken off their lanes, whose messages have yet to be freed. */
    final ArrayDeque<Page> purged = new ArrayDeque<>();

    /** The same for evicted pages. */
    final ArrayDeque<Extent> purgedExtents = new ArrayDeque<>();

    final SteadyClock clock;
    private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();
    private final Blocks blocks = new Blocks();
    private final Message loaded = new Message();
    private final long limitBytes;
    private final MemoryBudget.Account messages;
    private final MemoryBudget.Account heap;
    private final @Nullable ReadBack readBack;
    private final @Nullable ReadAhead readAhead;
    private final @Nullable EntryLog log;
    private boolean memoryShort;
    private boolean trimming;

    /** Creates storage in memory alone. */
    public Storage(MemoryBudget budget, SteadyClock clock) {
        this.clock = clock;
        messages = budget.messages;
        heap = budget.backlogs;
        limitBytes = messages.limitBytes();
        pages = new Pages();
        readBack = null;
        readAhead = null;
        log = null;
    }

    public Storage(MemoryBudget budget, SteadyClock clock, JournalAccess journal, RecordLog records) {
        this.clock = clock;
        messages = budget.messages;
        heap = budget.backlogs;
        limitBytes = messages.limitBytes();
        pages = new Pages(new PageFile(journal.directory()), heap.limitBytes() / INDEX_CACHE_ONE_IN);
        readBack = new ReadBack(journal, records);
        readAhead = new ReadAhead(readBack, limitBytes / READ_AHEAD_ONE_IN);
        log = new EntryLog(records);
    }

    /** Returns the contents that an entry belongs to. */
    public Contents contentsOf(long place) {
        return pages.at(place).lane().contents;
    }

    /** Counts heap that is held for entries outside their pages, or with a negative number gives it back. */
    public void charge(long bytes) {
        pages.charge(bytes);
    }

    /** Has the entries that are added and removed until {@link #endMove} reach the journal in one record. */
    public void beginMove() {
        if (log != null) {
            log.beginMove();
        }
    }

    public void endMove() {
        if (log != null) {
            log.endMove();
        }
    }

    /** Lets go of an arrival that every queue has been offered. */
    public void finish(Arrival arrival) {
        if (arrival.firstBlock != Blocks.NONE) {
            blocks.release(arrival.firstBlock, Blocks.neededFor(arrival.message));
            arrival.firstBlock = Blocks.NONE;
        }
    }

    /** Frees some of what has been purged, and tells whether there was any. */
    public boolean freePurged() {
        boolean any = hasPurged();
        for (int i = 0; i < PAGES_FREED_PER_TURN && hasPurged(); i++) {
            Page page = purged.isEmpty() ? nextOfPurgedExtent() : purged.remove();
            if (page != null) {
                page.ready = 0;
                page.lane().contents.unstoreAll(page, page.live);
                pages.giveBack(page);
            }
        }
        return any;
    }

    /** Gives up memory that has not been needed for a while. */
    public void trim() {
        blocks.trim(clock.millis());
        trimming = pages.trim(heap.limitBytes() / INDEX_CACHE_ONE_IN);
        count();
    }

    /** Tells whether {@link #freePurged} or {@link #trim} has more to do. */
    public boolean hasWork() {
        return trimming || hasPurged();
    }

    boolean hasPurged() {
        return !purged.isEmpty() || !purgedExtents.isEmpty();
    }

    /** Asks for a retry on behalf of another reader of the journal. */
    public void putOff(JournalException cause) {
        Objects.requireNonNull(readBack).putOff(cause);
    }

    /**
     * Runs a task once, in a later {@link #poll}, when something that was not ready is worth asking for again. The task should
     * only schedule the asking, which may fail again.
     */
    public void whenReady(Runnable task) {
        waiting.add(task);
    }

    /** Takes in what has been read. Tells whether anybody was waiting for it. */
    public boolean poll(boolean journalMoved) {
        int woken = journalMoved || (readBack != null && readBack.takeRetry()) ? waiting.size() : 0;
        for (int i = 0; i < woken; i++) {
            waiting.remove().run();
        }
        return woken > 0;
    }

    /** Tells whether network publishers must be blocked. Once they are, that lasts until a tenth has been freed. */
    public boolean isMemoryShort() {
        memoryShort = exceeds(memoryShort ? 0.9 : 1);
        return memoryShort;
    }

    /** Tells whether so much is used that in-process publishers must wait too. */
    public boolean isMemoryExhausted() {
        return exceeds(1.25);
    }

    /** Returns the writer of the records about entries, which only storage with a journal has. */
    public EntryLog log() {
        return Objects.requireNonNull(log);
    }

    /** Closes the files that backlogs were read from. They are opened again on demand. */
    @Override
    public void close() {
        if (readBack != null) {
            readBack.close();
        }
    }

    long keep(Arrival arrival, int residentBlocks) {
        if (arrival.recorded && residentBlocks >= allowanceBlocks()) {
            return Location.event(arrival.message.sequence);
        }
        if (arrival.firstBlock == Blocks.NONE) {
            arrival.firstBlock = blocks.write(arrival.message);
        }
        blocks.retain(arrival.firstBlock);
        return Location.resident(arrival.firstBlock, Blocks.neededFor(arrival.message));
    }

    /** Returns the location of a record that holds the whole message, and which all its queues share. */
    long copy(Arrival arrival) {
        if (arrival.copy == Arrival.NO_COPY) {
            arrival.copy = log().copied(arrival.message);
        }
        return arrival.copy;
    }

    void release(long location) {
        if (Location.isResident(location)) {
            blocks.release(Location.firstBlock(location), Location.blockCount(location));
        }
    }

    @Nullable
    Message load(long location) {
        if (Location.isResident(location)) {
            return loaded.wrapFlat(blocks.read(Location.firstBlock(location), Location.blockCount(location)), 0)
                    .hideBlindCopies();
        }
        return Objects.requireNonNull(readBack).read(location, loaded);
    }

    @Nullable
    Message loadFromWindow(ReadAhead.Window window, long location) {
        return Objects.requireNonNull(readAhead).find(window, location, loaded);
    }

    /** Reads on from the entry that was loaded last, unless its reader has a cursor to itself. Returns its message. */
    @Nullable
    Message fillWindow(ReadAhead.Window window, Page page, int slot) {
        boolean shared = page.lane().hasSeveralReaders();
        if (!shared && !Objects.requireNonNull(readBack).hasDisplaced()) {
            return loaded;
        }
        long widestGap = shared ? ReadBack.NEAR_SEQUENCES : WIDEST_GAP_FOR_ONE_READER;
        return Objects.requireNonNull(readAhead).fill(window, page, slot, widestGap, loaded);
    }

    /** Returns where the journal has a message, which a resident one knows by its sequence. */
    long inJournal(long location) {
        return Location.isResident(location)
                ? Location.event(blocks.sequenceOf(Location.firstBlock(location)))
                : location;
    }

    public long limitBytes() {
        return limitBytes;
    }

    public long usedBytes() {
        return Math.max(blocks.usedBytes(), pages.usedBytes());
    }

    /** Reads a purged page that has messages to free, or else frees its extent and returns null. */
    private @Nullable Page nextOfPurgedExtent() {
        Extent extent = purgedExtents.element();
        if (extent.resident == 0) {
            pages.freeExtent(purgedExtents.remove());
            return null;
        }
        Page page = pages.read(extent, extent.firstBase(extent.resident));
        extent.resident &= extent.resident - 1;
        return page;
    }

    private boolean exceeds(double shareOfLimit) {
        count();
        return !messages.allows((long) (blocks.usedBytes() / shareOfLimit))
                || !heap.allows((long) (heap.usedBytes() / shareOfLimit));
    }

    /** Free blocks count too, since no other account can have them until their slab is given up. */
    private void count() {
        messages.set(blocks.reservedBytes());
        heap.set(pages.usedBytes());
    }

    private int allowanceBlocks() {
        long used = blocks.usedBytes();
        return used < limitBytes / 4 ? ALLOWANCE_BLOCKS : used < limitBytes / 2 ? TIGHT_ALLOWANCE_BLOCKS : 0;
    }
}
