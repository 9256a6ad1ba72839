package io.turnout.broker.internal.store;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.WARNING;

import java.util.ArrayDeque;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The loop's side of the {@link PageFile}: gives out its extents, and gathers pages into transfers for the reader thread. A page
 * leaves the heap as soon as its image is taken, and comes back from that image if the disk refuses it. It is in one transfer at
 * a time, so a read never overtakes its write.
 */
final class Pager {
    private static final System.Logger LOG = System.getLogger(Pager.class.getName());
    private static final int MOST_TRANSFERS = 16;
    private static final int EXTENTS_CUT_AT_ONCE = 256;
    private static final long RETRY_NANOS = 100_000_000;

    private final Pages pages;
    private final PageFile file;
    private final ReaderThread reader;
    private final BitSet taken = new BitSet();
    private final ArrayDeque<PageTransfer> spares = new ArrayDeque<>();
    /** The transfer that is being gathered. Writes alone wait until it is full. */
    private @Nullable PageTransfer open;

    private boolean isOpenAwaited;
    private int submitted;
    private int extentsInFile;
    private @Nullable String refusal;
    private boolean isUnreadable;
    private long failedAtNanos;
    private long failures;

    Pager(Pages pages, PageFile file, ReaderThread reader) {
        this.pages = pages;
        this.file = file;
        this.reader = reader;
    }

    /** Returns the number of the first free extent. */
    int allocate() {
        int number = taken.nextClearBit(0);
        taken.set(number);
        return number;
    }

    void free(int number) {
        taken.clear(number);
    }

    /** Returns why the last write failed, or null if it went through. */
    @Nullable
    String refusal() {
        return refusal;
    }

    /** Tells whether a page may be written now. One transfer is left for reads, and a disk that refuses is tried seldom. */
    boolean mayWrite() {
        return submitted < MOST_TRANSFERS - 1 && (refusal == null || (submitted == 0 && isRetryDue()));
    }

    /** Tells whether pages that nobody waits for may be read now. */
    boolean isQuiet() {
        return submitted < MOST_TRANSFERS / 4 && !(isUnreadable && !isRetryDue());
    }

    boolean hasWork() {
        return isOpenAwaited;
    }

    void write(Extent extent, Page page) {
        PageTransfer transfer = open();
        transfer.images.encode(transfer.add(extent, page.base, true, null), page);
        extent.inTransfer |= Extent.bitOf(page.base);
        extentsInFile = Math.max(extentsInFile, extent.number + 1);
        isOpenAwaited |= refusal != null;
    }

    /** Hands a full transfer over. Pages may come back in this call, so it is apart from {@link #write}. */
    void submitIfFull() {
        if (open != null && open.count == PageTransfer.PAGES) {
            submit();
        }
    }

    /**
     * Asks for evicted pages, but for those in transfer. Either way there will be news.
     *
     * @return the position after the last page that it has asked for, or {@link Extents#NONE}
     */
    long read(Extent extent, long mask, @Nullable Cursor cursor) {
        long wanted = mask & ~extent.inTransfer;
        if (open != null && open.count + Long.bitCount(wanted) > PageTransfer.PAGES) {
            submit();
            wanted &= extent.evicted;
        }
        if (submitted >= MOST_TRANSFERS || (isUnreadable && !isRetryDue())) {
            wanted = 0;
        }
        for (long rest = wanted; rest != 0; rest &= rest - 1) {
            open().add(extent, extent.firstBase(rest), false, cursor);
        }
        extent.inTransfer |= wanted;
        isOpenAwaited = open != null;
        if (submitted == 0) {
            flush();
        }
        return wanted == 0 ? Extents.NONE : extent.firstBase(Long.highestOneBit(wanted)) + Page.SLOTS;
    }

    /** Hands over what somebody is waiting for. */
    void flush() {
        if (isOpenAwaited) {
            submit();
        }
    }

    /** Gives some of the file's unused end back to the disk. */
    void shrinkFile() {
        if (submitted == 0 && extentsInFile > taken.length()) {
            extentsInFile = Math.max(taken.length(), extentsInFile - EXTENTS_CUT_AT_ONCE);
            open().keptExtents = extentsInFile;
            submit();
        }
    }

    /** Deletes the file, once the reader thread has stopped. */
    void close() {
        file.close();
    }

    void finish(PageTransfer transfer) {
        submitted--;
        for (int image = 0; image < transfer.count; image++) {
            finish(transfer, image);
        }
        transfer.clear();
        spares.add(transfer);
        if (isUnreadable && !reader.isRunning()) {
            throw new IllegalStateException("cannot read " + file.path + ", which a restart rebuilds");
        }
    }

    private void finish(PageTransfer transfer, int image) {
        Extent extent = transfer.extent(image);
        long bit = Extent.bitOf(transfer.bases[image]);
        boolean write = transfer.isWrite[image];
        extent.inTransfer &= ~bit;
        if (!transfer.succeeded[image]) {
            onFailure(write, transfer.fault == null ? null : transfer.fault.getMessage());
        } else if (write) {
            refusal = null;
        } else {
            isUnreadable = false;
        }
        if (write != transfer.succeeded[image] && (!extent.isPurged || (extent.resident & bit) != 0)) {
            restore(transfer, image);
        }
        if (extent.awaitsTransfer && extent.inTransfer == 0) {
            extent.awaitsTransfer = false;
            pages.purgedExtents.add(extent);
        }
    }

    private void restore(PageTransfer transfer, int image) {
        Extent extent = transfer.extent(image);
        Page page = pages.decode(extent.lane, transfer.bases[image], transfer.images, image);
        extent.onLoaded(page.base);
        if (extent.isPurged) {
            page.ready = 0;
            pages.purged.add(page);
            return;
        }
        page.hasSlot = true;
        page.isSaved = !transfer.isWrite[image];
        Cursor cursor = transfer.cursors[image];
        if (cursor != null && !transfer.continues(image)) {
            cursor.beforeRestore();
        }
        extent.lane.restore(page);
        if (cursor != null) {
            cursor.onRestored(page);
        }
    }

    private void onFailure(boolean write, @Nullable String cause) {
        boolean isNew = (write ? refusal == null : !isUnreadable) || System.nanoTime() - failedAtNanos >= RETRY_NANOS;
        if (!isNew) {
            return;
        }
        failedAtNanos = System.nanoTime();
        boolean reported = Long.bitCount(++failures) == 1;
        if (write) {
            refusal = "cannot write to " + file.path + ": " + cause;
            if (reported) {
                LOG.log(WARNING, "{0}; the index of queues stays on the heap, up to the memory limit", refusal);
            }
        } else {
            isUnreadable = true;
            if (reported) {
                LOG.log(ERROR, "queues wait for {0}, which a restart rebuilds: {1}", file.path, cause);
            }
        }
    }

    private boolean isRetryDue() {
        boolean due = System.nanoTime() - failedAtNanos >= RETRY_NANOS;
        if (!due) {
            reader.retrySoon();
        }
        return due;
    }

    private PageTransfer open() {
        if (open == null) {
            open = spares.isEmpty() ? new PageTransfer(file, this) : spares.removeLast();
        }
        return open;
    }

    private void submit() {
        PageTransfer transfer = open();
        open = null;
        isOpenAwaited = false;
        submitted++;
        reader.submit(transfer);
    }
}
