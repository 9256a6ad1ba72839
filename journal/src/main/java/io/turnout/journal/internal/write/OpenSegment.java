package io.turnout.journal.internal.write;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.internal.chronicle.QueueFiles;
import io.turnout.journal.internal.store.IndexWriter;
import io.turnout.journal.internal.store.Segment;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A segment that is being written by one thread and synced by another. */
final class OpenSegment implements Closeable {
    /** Room for what Chronicle writes after an excerpt: an index array, and the word and frame that start the next. */
    private static final int SLACK_BYTES = QueueFiles.MAX_METADATA_BYTES + 64;

    private static final int RESERVE_STEP_BYTES = 16 << 10;

    final Segment segment;
    final IndexWriter index;
    private final FileChannel channel;
    /** Opened along with the file, so that no sync fails for want of a handle. */
    private final @Nullable FileChannel directory;

    private final ByteBuffer zeros;
    private long reserved;
    private boolean named;

    /** Creates the file, with room reserved for Chronicle's header. */
    OpenSegment(Segment segment, ByteBuffer zeros) throws IOException {
        this.segment = segment;
        this.zeros = zeros;
        channel = FileChannel.open(PrivateFiles.createFile(segment.path()), READ, WRITE);
        FileChannel parent = null;
        try {
            parent = PrivateFiles.openDirectory(segment.path().resolveSibling(""));
            directory = parent;
            reserveAfter(0, 2 * SLACK_BYTES);
            index = new IndexWriter(segment);
        } catch (IOException e) {
            CloseHelper.quietCloseAll(channel, parent);
            throw e;
        }
    }

    static ByteBuffer newZeros() {
        return ByteBuffer.allocateDirect(2 * RESERVE_STEP_BYTES);
    }

    /**
     * Fills an excerpt through the file, not its mapping. The write itself claims the space, so a full disk is an
     * exception and not a dead JVM; and writing and syncing take half the time, with no page faults.
     */
    void write(ByteBuffer bytes, long offset) throws IOException {
        long end = offset + bytes.remaining();
        while (bytes.hasRemaining()) {
            channel.write(bytes, end - bytes.remaining());
        }
        reserveAfter(end, SLACK_BYTES);
    }

    /**
     * Writes again, through the file, what Chronicle has put between these offsets through its mapping. Only on Linux
     * is a file's sync sure to cover mapped pages, and Java cannot flush a mapping that is not its own.
     */
    void rewrite(long from, long to, ByteBuffer scratch) throws IOException {
        for (long at = from; at < to; ) {
            if (channel.read(scratch.clear().limit((int) Math.min(scratch.capacity(), to - at)), at) < 0) {
                return;
            }
            at += channel.write(scratch.flip(), at);
        }
    }

    /** Returns the offset up to which the file has been filled, with zeros at least. */
    long reserved() {
        return reserved;
    }

    void sync() throws IOException {
        channel.force(false);
        if (!named && directory != null) {
            directory.force(true);
            named = true;
        }
    }

    /** Cuts off the unwritten end of a finished file, which tools that copy it would otherwise fill. */
    void trim() {
        trim(channel, reserved, segment.path());
    }

    static void trim(FileChannel channel, long length, Path path) {
        try {
            channel.truncate(length);
        } catch (IOException e) {
            Log.LOG.log(Level.DEBUG, "cannot trim " + path + ", as some systems refuse to while it is mapped", e);
        }
    }

    @Override
    public void close() throws IOException {
        try (channel;
                directory) {
            index.close();
        }
    }

    private void reserveAfter(long end, int slack) throws IOException {
        reserved = Math.max(reserved, end);
        if (reserved < end + slack) {
            long target = (end + slack + RESERVE_STEP_BYTES - 1) & -RESERVE_STEP_BYTES;
            while (reserved < target) {
                reserved += channel.write(zeros.clear().limit((int) (target - reserved)), reserved);
            }
        }
    }
}
