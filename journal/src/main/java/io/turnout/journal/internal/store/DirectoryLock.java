package io.turnout.journal.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.JournalException;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a second writer out of a directory. The system frees it when its process dies. */
public final class DirectoryLock implements Closeable {
    /** Closing any handle on a file drops all of a process's locks on it, so this process must not open it twice. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final RandomAccessFile file;

    private DirectoryLock(Path path, RandomAccessFile file) {
        this.path = path;
        this.file = file;
    }

    public static DirectoryLock acquire(Path directory) throws IOException {
        Path path = directory.toRealPath().resolve("lock");
        if (!HELD.add(path)) {
            throw inUse(directory, "this process");
        }
        RandomAccessFile file = null;
        try {
            file = new RandomAccessFile(PrivateFiles.createFile(path).toFile(), "rw");
            // Beyond the text, which some systems would otherwise keep others from reading.
            if (file.getChannel().tryLock(Integer.MAX_VALUE, 1, false) == null) {
                String owner = file.readLine();
                throw inUse(directory, owner == null ? "another process" : "process " + owner.strip());
            }
            file.write("%-20d\n".formatted(ProcessHandle.current().pid()).getBytes(UTF_8));
            return new DirectoryLock(path, file);
        } catch (IOException | RuntimeException e) {
            if (file != null) {
                file.close();
            }
            HELD.remove(path);
            throw e;
        }
    }

    private static JournalException inUse(Path directory, String owner) {
        return new JournalException("the journal in " + directory + " is already being written by " + owner);
    }

    @Override
    public void close() throws IOException {
        try {
            file.close();
        } finally {
            HELD.remove(path);
        }
    }
}
