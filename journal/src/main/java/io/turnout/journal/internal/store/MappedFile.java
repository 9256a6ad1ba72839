package io.turnout.journal.internal.store;

import io.turnout.journal.internal.chronicle.ChronicleRuntime;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A file that may be growing, mapped for one thread to read. It is unmapped on closing: a mapping keeps a deleted file
 * on disk, and a program that makes no garbage may never see the collection that would release it.
 */
final class MappedFile implements AutoCloseable {
    private static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final Path path;
    private final FileChannel channel;
    private ByteBuffer mapping = NOTHING;

    MappedFile(Path path) throws IOException {
        this.path = path;
        channel = FileChannel.open(path, StandardOpenOption.READ);
    }

    /** Tells whether the file reaches this far. Only then may it be read up to there. */
    boolean reaches(long end) {
        return end <= mapping.capacity() || remap(end);
    }

    /** Reads a word, and sees all that its writer wrote before it. */
    int getIntAcquire(int offset) {
        return (int) INTS.getAcquire(mapping, offset);
    }

    void copy(int offset, byte[] target, int targetOffset, int length) {
        mapping.get(offset, target, targetOffset, length);
    }

    @Override
    public void close() {
        unmap();
        try {
            channel.close();
        } catch (IOException e) {
            throw FileErrors.failure("close", path, e);
        }
    }

    private boolean remap(long end) {
        try {
            for (long size = size(); size >= end; size = size()) {
                unmap();
                try {
                    mapping = channel.map(FileChannel.MapMode.READ_ONLY, 0, size);
                    return true;
                } catch (IOException e) {
                    if (size() == size) { // otherwise the writer has just trimmed the file's unused end
                        throw e;
                    }
                }
            }
            return false;
        } catch (IOException e) {
            throw FileErrors.failure("read", path, e);
        }
    }

    private long size() throws IOException {
        return Math.min(channel.size(), Integer.MAX_VALUE);
    }

    private void unmap() {
        ByteBuffer old = mapping;
        mapping = NOTHING;
        if (old.isDirect()) {
            ChronicleRuntime.unmap(old);
        }
    }
}
