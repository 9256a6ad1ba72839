package io.turnout.broker.internal.store;

import static io.turnout.broker.internal.store.PageImages.EXTRA_BYTES;
import static io.turnout.broker.internal.store.PageImages.MAIN_BYTES;
import static java.lang.System.Logger.Level.WARNING;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The scratch file for pages that are not on the heap, which the reader thread owns. It is never synced, since every start
 * rebuilds the index from the journal. It is given out in extents, each with a slot for 64 pages. An extent has all the pages'
 * main parts first and then their extras, so a queue that needs no extras leaves a hole that takes no disk.
 */
final class PageFile {
    private static final String NAME = "queue-index.tmp";
    private static final System.Logger LOG = System.getLogger(PageFile.class.getName());
    private static final int EXTRAS_OFFSET = Extent.PAGES * PageImages.MAIN_BYTES;
    private static final long EXTENT_BYTES = EXTRAS_OFFSET + Extent.PAGES * PageImages.EXTRA_BYTES;

    /** Left to the journal, whose mapped files must never find the disk full. */
    private static final long UNTOUCHED_BYTES = 16 << 20;

    private static final int PAGES_PER_MEASUREMENT = 256;

    final Path path;

    private final File directory;
    /** Not a channel, which an interrupt of its thread would close. */
    private @Nullable RandomAccessFile file;

    private int pagesUntilMeasurement;

    PageFile(Path directory) {
        this.directory = directory.toFile();
        path = directory.resolve(NAME);
        close(); // deletes what a killed server left
    }

    /** Writes or reads some images, which are of consecutive pages of an extent from this index on. */
    void transfer(boolean write, int extent, int index, PageImages images, int image, int count) throws IOException {
        if (write) {
            checkRoom(count);
        }
        long start = extent * EXTENT_BYTES;
        transfer(write, start + (long) index * MAIN_BYTES, images.main(), image * MAIN_BYTES, count * MAIN_BYTES);
        int first = 0;
        int end = count;
        while (first < end && !images.hasExtras(image + first)) {
            first++;
        }
        while (first < end && !images.hasExtras(image + end - 1)) {
            end--;
        }
        if (first < end) {
            long offset = start + EXTRAS_OFFSET + (long) (index + first) * EXTRA_BYTES;
            transfer(write, offset, images.extras(), (image + first) * EXTRA_BYTES, (end - first) * EXTRA_BYTES);
        }
    }

    /** Gives the disk back all but so many extents. */
    void truncate(int extents) {
        try {
            if (file != null && file.length() > extents * EXTENT_BYTES) {
                file.setLength(extents * EXTENT_BYTES);
            }
        } catch (IOException e) {
            LOG.log(WARNING, "cannot shorten {0}: {1}", path, e.getMessage());
        }
    }

    void close() {
        try {
            if (file != null) {
                file.close();
                file = null;
            }
            Files.deleteIfExists(path);
        } catch (IOException e) {
            LOG.log(WARNING, "cannot delete {0}: {1}", path, e.getMessage());
        }
    }

    private void transfer(boolean write, long offset, byte[] bytes, int at, int length) throws IOException {
        RandomAccessFile opened = open();
        opened.seek(offset);
        if (write) {
            opened.write(bytes, at, length);
        } else {
            opened.readFully(bytes, at, length);
        }
    }

    private void checkRoom(int pages) throws IOException {
        if (pagesUntilMeasurement <= 0) {
            if (directory.getUsableSpace() < UNTOUCHED_BYTES) {
                throw new IOException("the disk is nearly full");
            }
            pagesUntilMeasurement = PAGES_PER_MEASUREMENT;
        }
        pagesUntilMeasurement -= pages;
    }

    private RandomAccessFile open() throws IOException {
        if (file == null) {
            Path ownerOnly = Files.createTempFile(directory.toPath(), null, null);
            try {
                file = new RandomAccessFile(
                        Files.move(ownerOnly, path, REPLACE_EXISTING).toFile(), "rw");
            } finally {
                Files.deleteIfExists(ownerOnly);
            }
        }
        return file;
    }
}
