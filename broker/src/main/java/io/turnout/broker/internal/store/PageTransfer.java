package io.turnout.broker.internal.store;

import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Many pages for the reader thread to write to the {@link PageFile} or to read from it, neighbours with one call. */
final class PageTransfer extends ReaderThread.Job {
    static final int PAGES = 2 * Extent.PAGES;
    static final int KEEP_ALL = Integer.MAX_VALUE;

    final PageImages images = new PageImages(PAGES);
    final long[] bases = new long[PAGES];
    final boolean[] isWrite = new boolean[PAGES];
    final boolean[] succeeded = new boolean[PAGES];
    final @Nullable Cursor[] cursors = new Cursor[PAGES];
    int count;
    /** How many extents the file is cut to first. */
    int keptExtents = KEEP_ALL;

    @Nullable
    IOException fault;

    private final @Nullable Extent[] extents = new Extent[PAGES];
    private final PageFile file;
    private final Pager pager;

    PageTransfer(PageFile file, Pager pager) {
        this.file = file;
        this.pager = pager;
    }

    Extent extent(int image) {
        return Objects.requireNonNull(extents[image]);
    }

    /** Adds a page, and returns the number of its image. */
    int add(Extent extent, long base, boolean write, @Nullable Cursor cursor) {
        extents[count] = extent;
        bases[count] = base;
        isWrite[count] = write;
        succeeded[count] = false;
        cursors[count] = cursor;
        return count++;
    }

    /** Tells whether an image goes with the one before it. */
    boolean continues(int image) {
        return image > 0
                && extents[image] == extents[image - 1]
                && bases[image] == bases[image - 1] + Page.SLOTS
                && isWrite[image] == isWrite[image - 1];
    }

    void clear() {
        Arrays.fill(extents, 0, count, null);
        Arrays.fill(cursors, 0, count, null);
        count = 0;
        keptExtents = KEEP_ALL;
        fault = null;
    }

    @Override
    boolean step(long untilLocation) {
        if (keptExtents != KEEP_ALL) {
            file.truncate(keptExtents);
        }
        for (int first = 0, end = 1; first < count; first = end++) {
            while (end < count && continues(end)) {
                end++;
            }
            try {
                int index = Extent.indexOf(bases[first]);
                file.transfer(isWrite[first], extent(first).number, index, images, first, end - first);
                Arrays.fill(succeeded, first, end, true);
            } catch (IOException e) {
                fault = e;
            }
        }
        return false;
    }

    @Override
    void finish() {
        pager.finish(this);
    }
}
