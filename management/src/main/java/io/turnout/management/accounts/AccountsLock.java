package io.turnout.management.accounts;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * How a server and {@code turnout user} share the accounts file, through locks that end with their process. Whoever
 * changes the file holds the lock file's first byte. A server also holds a byte that stands for the content that it is
 * using, so a change is in force once the old content's byte is free.
 */
final class AccountsLock implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration RETRY = Duration.ofMillis(10);

    /** The byte that stands for having no file. */
    private static final long NO_FILE = placeOf(new byte[0]);

    private final Path path;
    private final Path accountsPath;
    private final FileChannel file;
    private @Nullable FileLock inUse;

    AccountsLock(AccountsFile accounts) throws IOException {
        accountsPath = accounts.path;
        path = AccountsFile.createPrivate(accounts.path.resolveSibling("accounts.lock"));
        file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    }

    FileLock forChange() throws IOException {
        return await(0, "another process has been changing the users");
    }

    /** Says that this server is using this content, and no longer any other. */
    void announce(byte[] content) throws IOException {
        FileLock earlier = inUse;
        if (earlier == null || earlier.position() != placeOf(content)) {
            inUse = await(placeOf(content), "another server has been using these users");
            if (earlier != null) {
                earlier.release();
            }
        }
    }

    /** Refuses to take a missing file for an empty one while a server has its users: that would bring guest back. */
    void requireNoneGone(byte[] content) throws IOException {
        if (content.length == 0 && (inUse == null ? isAFileInUse() : inUse.position() != NO_FILE)) {
            throw new IOException(
                    accountsPath + ": the file is gone while a server runs; put it back, or restart to begin afresh");
        }
    }

    /** Returns once no server is using this content. */
    void awaitDisuse(byte[] content) throws IOException {
        await(placeOf(content), "the change is saved, but the running server has ignored it")
                .release();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private boolean isAFileInUse() throws IOException {
        try (FileLock allOthers = file.tryLock(NO_FILE + 1, 1L << Integer.SIZE, true)) {
            return allOthers == null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return true;
        }
    }

    private FileLock await(long place, String problem) throws IOException {
        long start = System.nanoTime();
        while (System.nanoTime() - start < TIMEOUT.toNanos()) {
            try {
                FileLock lock = file.tryLock(place, 1, false);
                if (lock != null) {
                    return lock;
                }
            } catch (OverlappingFileLockException heldInThisProcess) {
                // The same as held in another.
            }
            LockSupport.parkNanos(RETRY.toNanos());
        }
        throw new IOException(path + ": " + problem + " for " + TIMEOUT.toSeconds() + " s");
    }

    private static long placeOf(byte[] content) {
        CRC32 checksum = new CRC32();
        checksum.update(content);
        return 1 + checksum.getValue();
    }
}
