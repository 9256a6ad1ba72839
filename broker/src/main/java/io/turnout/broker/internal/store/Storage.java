package io.turnout.broker.internal.store;

import io.turnout.broker.internal.loop.SteadyClock;
import io.turnout.broker.spi.MemoryBudget;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordLog;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.function.ToLongFunction;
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

    /** A count of news that {@link #newsCount} never returns. */
    static final long NEVER = -1;

    final Pages pages;
    final SteadyClock clock;
    /** Shows the message that was loaded last. */
    final Message loaded = new Message();

    private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();
    private final Blocks blocks = new Blocks();
    private final long limitBytes;
    private final MemoryBudget.Account messages;
    private final MemoryBudget.Account heap;
    private final @Nullable ReadAhead readAhead;
    private final @Nullable EntryLog log;
    private boolean memoryShort;
    private boolean trimming;
    private long newsCount;

    /** Creates storage in memory alone. */
    public Storage(MemoryBudget budget, SteadyClock clock) {
        this.clock = clock;
        messages = budget.messages;
        heap = budget.backlogs;
        limitBytes = messages.limitBytes();
        pages = new Pages();
        readAhead = null;
        log = null;
    }

    /** The wake-up has the loop call {@link #poll} soon, and is run on the reader thread. */
    public Storage(MemoryBudget budget, SteadyClock clock, JournalAccess journal, RecordLog records, Runnable wake) {
        this.clock = clock;
        messages = budget.messages;
        heap = budget.backlogs;
        limitBytes = messages.limitBytes();
        ReaderThread reader = new ReaderThread(wake);
        pages = new Pages(journal.directory(), reader, heap.limitBytes() / INDEX_CACHE_ONE_IN);
        readAhead = new ReadAhead(reader, journal, records, budget.readAhead);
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
            if (pages.purged.isEmpty()) {
                free(pages.purgedExtents.remove());
            } else {
                Page page = pages.purged.remove();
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

    /** Tells whether {@link #poll}, {@link #freePurged} or {@link #trim} has more to do. */
    public boolean hasWork() {
        return trimming || hasPurged() || (readAhead != null && pages.pager().hasWork());
    }

    boolean hasPurged() {
        return !pages.purged.isEmpty()
                || (!pages.purgedExtents.isEmpty() && pages.pager().isQuiet());
    }

    /** Tells whether the reader thread has something to do, whose end will wake the loop. */
    public boolean isReading() {
        return readAhead != null && (!readAhead.isIdle() || pages.pager().hasWork());
    }

    /** Opens the journal's events for a replay. */
    public History openHistory() {
        return new History(Objects.requireNonNull(readAhead));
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
        boolean news = journalMoved;
        if (readAhead != null) {
            news |= readAhead.reader.poll();
            news |= readAhead.poll();
            pages.pager().flush();
        }
        newsCount += news ? 1 : 0;
        int woken = news ? waiting.size() : 0;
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

    /** Waits for the reader thread to end. From then on the caller's thread reads the disk, so no client may be waiting. */
    public void stopReader() {
        if (readAhead != null) {
            readAhead.reader.stop();
            poll(true);
        }
    }

    @Override
    public void close() {
        if (readAhead != null) {
            readAhead.reader.stop();
            readAhead.readBack.close();
        }
    }

    /** Has the files closed that backlogs were read from. They are opened again on demand. */
    void closeFiles() {
        ReadAhead ahead = Objects.requireNonNull(readAhead);
        ahead.reader.afterSweep(ahead.readBack::close);
    }

    boolean isReaderRunning() {
        return readAhead != null && readAhead.reader.isRunning();
    }

    /** Counts the polls that had news, for those who look every turn and so need no {@link #whenReady}. */
    long newsCount() {
        return newsCount;
    }

    boolean hasNoNewsSince(long count) {
        return count == newsCount;
    }

    EntryWindow openWindow(ToLongFunction<Page> choice) {
        return new EntryWindow(Objects.requireNonNull(readAhead), choice);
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

    Message loadResident(long location) {
        return loaded.wrapFlat(blocks.read(Location.firstBlock(location), Location.blockCount(location)), 0)
                .hideBlindCopies();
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

    /** Frees a purged extent, or else reads its pages that have messages to free, and comes back to it after that. */
    private void free(Extent extent) {
        if (extent.resident == 0 && extent.inTransfer == 0) {
            pages.freeExtent(extent);
        } else {
            extent.awaitsTransfer = true;
            pages.pager().read(extent, extent.resident, null);
        }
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
