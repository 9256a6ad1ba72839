package io.turnout.broker.internal.store;

import static java.lang.System.Logger.Level.WARNING;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The scratch file for pages that are not on the heap. It is never synced, since every start rebuilds the index from the
 * journal. It is given out in extents, each with a slot for 64 pages. An extent has all the pages' main parts first and
 * then their extras, so a queue that needs no extras leaves a hole that takes no disk.
 */
final class PageFile {
    static final String NAME = "queue-index.tmp";

    private static final System.Logger LOG = System.getLogger(PageFile.class.getName());
    private static final int EXTRAS_OFFSET = Extent.PAGES * PageImage.MAIN_BYTES;
    private static final long EXTENT_BYTES = EXTRAS_OFFSET + Extent.PAGES * PageImage.EXTRA_BYTES;
    private static final int EXTENTS_CUT_PER_TURN = 64;

    /** Left to the journal, whose mapped files must never find the disk full. */
    private static final long UNTOUCHED_BYTES = 16 << 20;

    private static final int WRITES_PER_MEASUREMENT = 256;
    private static final long RETRY_NANOS = 100_000_000;

    private final Path path;
    private final File directory;
    private final PageImage image = new PageImage();
    private final BitSet taken = new BitSet();

    /** Not a channel, which an interrupt of the loop's thread would close. */
    private @Nullable RandomAccessFile file;

    private int extentsInFile;
    private int writesUntilMeasurement;
    private @Nullable String refusal;
    private long refusedAtNanos;
    private long refusals;

    PageFile(Path directory) {
        this.directory = directory.toFile();
        path = directory.resolve(NAME);
        close(); // deletes what a killed server left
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

    /** Tells whether a write is worth trying, which it is not just after one has failed. */
    boolean isWritable() {
        return refusal == null || System.nanoTime() - refusedAtNanos >= RETRY_NANOS;
    }

    /** Writes a page to its slot, and tells whether the disk took it. */
    boolean write(Extent extent, Page page) {
        try {
            checkRoom();
            RandomAccessFile out = open();
            extentsInFile = Math.max(extentsInFile, extent.number + 1);
            image.encode(page);
            out.seek(mainOffset(extent, page));
            out.write(image.main);
            if (image.hasExtras()) {
                out.seek(extrasOffset(extent, page));
                out.write(image.extras);
            }
            refusal = null;
            return true;
        } catch (IOException e) {
            refusal = "cannot write to " + path + ": " + e.getMessage();
            refusedAtNanos = System.nanoTime();
            if (Long.bitCount(++refusals) == 1) {
                LOG.log(WARNING, "{0}; the index of queues stays on the heap, up to the memory limit", refusal);
            }
            return false;
        }
    }

    /** Fills a fresh page from the slot of its base. */
    void read(Extent extent, Page page, Pages pages) {
        try {
            RandomAccessFile in = Objects.requireNonNull(file);
            in.seek(mainOffset(extent, page));
            in.readFully(image.main);
            if (image.hasExtras()) {
                in.seek(extrasOffset(extent, page));
                in.readFully(image.extras);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + path + ", which a restart rebuilds", e);
        }
        image.decode(page, pages);
    }

    /** Gives some of the file's unused end back to the disk, and tells whether it did. */
    boolean shrink() {
        if (file == null || extentsInFile <= taken.length()) {
            return false;
        }
        extentsInFile = Math.max(taken.length(), extentsInFile - EXTENTS_CUT_PER_TURN);
        try {
            file.setLength(extentsInFile * EXTENT_BYTES);
        } catch (IOException e) {
            LOG.log(WARNING, "cannot shorten {0}: {1}", path, e.getMessage());
        }
        return true;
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

    private void checkRoom() throws IOException {
        if (writesUntilMeasurement == 0) {
            if (directory.getUsableSpace() < UNTOUCHED_BYTES) {
                throw new IOException("the disk is nearly full");
            }
            writesUntilMeasurement = WRITES_PER_MEASUREMENT;
        }
        writesUntilMeasurement--;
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

    private static long mainOffset(Extent extent, Page page) {
        return extent.number * EXTENT_BYTES + (long) Extent.indexOf(page.base) * PageImage.MAIN_BYTES;
    }

    private static long extrasOffset(Extent extent, Page page) {
        return extent.number * EXTENT_BYTES + EXTRAS_OFFSET + (long) Extent.indexOf(page.base) * PageImage.EXTRA_BYTES;
    }
}
