package io.turnout.management.accounts;

import io.turnout.engine.spi.PrivateFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How {@code turnout user} talks to a running server: the file {@code accounts.lock}, which holds one message at a time.
 * It is rewritten in place, so that a user can be revoked on a full disk. Each side holds a lock on a byte, which ends
 * with its process. One thread sends and receives at a time.
 */
@SuppressWarnings("EnumOrdinal") // nothing in the file outlasts the two processes
final class AccountsChannel implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration RETRY = Duration.ofMillis(5);
    private static final int HEADER_BYTES = 2 * Integer.BYTES;
    private static final int SPARE_BYTES = 64 * 1024;
    private static final Kind[] KINDS = Kind.values();

    /** The holder of a lock. */
    enum Side {
        COMMAND,
        SERVER
    }

    /** The messages, in the order of a change. */
    enum Kind {
        NONE,
        /** The command asks for the accounts. */
        REQUEST,
        /** The server gives them, and makes no other change until it has the answer. */
        ACCOUNTS,
        EDITED,
        /** The body is empty, or says why the change is not committed. */
        RESULT
    }

    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Message(Kind kind, byte[] body) {}

    private final Path path;
    private final FileChannel file;
    private final ByteBuffer header = ByteBuffer.allocateDirect(HEADER_BYTES);

    AccountsChannel(Path directory) throws IOException {
        path = AccountsFile.giveToDirectoryOwner(PrivateFiles.createFile(directory.resolve("accounts.lock")));
        file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    }

    FileLock lock(Side side) throws IOException {
        long start = System.nanoTime();
        FileLock lock;
        while ((lock = tryLock(side)) == null) {
            pause(start, "another process has been changing the users");
        }
        return lock;
    }

    boolean isPresent(Side side) throws IOException {
        try (FileLock lock = tryLock(side)) {
            return lock == null;
        }
    }

    /** Claims the disk space for messages about accounts of this size. */
    void reserve(long accountBytes) throws IOException {
        long size = file.size();
        if (size < 2 * accountBytes + SPARE_BYTES / 2) {
            write(ByteBuffer.allocate(Math.toIntExact(2 * accountBytes + SPARE_BYTES - size)), size);
        }
    }

    /** Returns the kind of the message that is there, without making garbage. */
    Kind peek() throws IOException {
        int kind = file.read(header.clear(), 0) == HEADER_BYTES ? header.getInt(0) : 0;
        return kind > 0 && kind < KINDS.length ? KINDS[kind] : Kind.NONE;
    }

    void send(Kind kind, byte... body) throws IOException {
        write(ByteBuffer.wrap(body), HEADER_BYTES);
        write(header.clear().putInt(kind.ordinal()).putInt(body.length).flip(), 0);
    }

    /** Sends a message and returns the one that takes its place, or null if the other side has gone. */
    @Nullable
    Message ask(Side other, Kind kind, byte... body) throws IOException {
        send(kind, body);
        long start = System.nanoTime();
        Kind answer;
        while ((answer = peek()) == kind) {
            if (!isPresent(other) && peek() == kind) {
                return null;
            }
            pause(start, "the other process has not answered");
        }
        ByteBuffer reply = ByteBuffer.allocate(header.getInt(Integer.BYTES));
        while (reply.hasRemaining()) {
            if (file.read(reply, HEADER_BYTES + (long) reply.position()) < 0) {
                throw new IOException(path + ": the file was cut short");
            }
        }
        write(ByteBuffer.allocate(Math.max(body.length, reply.capacity())), HEADER_BYTES); // leaves no hashes behind
        return new Message(answer, reply.array());
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void write(ByteBuffer bytes, long position) throws IOException {
        while (bytes.hasRemaining()) {
            file.write(bytes, position + bytes.position());
        }
    }

    /** The bytes lie far beyond the content, since Windows lets no other process read a locked one. */
    private @Nullable FileLock tryLock(Side side) throws IOException {
        try {
            return file.tryLock((long) Integer.MAX_VALUE + side.ordinal(), 1, false);
        } catch (OverlappingFileLockException heldInThisProcess) {
            return null;
        }
    }

    private void pause(long startNanos, String problem) throws IOException {
        if (System.nanoTime() - startNanos > TIMEOUT.toNanos()) {
            throw new IOException(path + ": " + problem + " for " + TIMEOUT.toSeconds() + " s");
        }
        LockSupport.parkNanos(RETRY.toNanos());
    }
}
