package io.turnout.journal.internal.store;

import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.Damage;
import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.internal.format.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.CRC32C;

/**
 * A checksummed file of one disk sector, rewritten in place. A disk writes a sector whole or not at all, and rewriting
 * needs no free space and makes no garbage.
 */
final class SectorFile implements Closeable {
    private static final int BYTES = 512;
    private static final int CONTENT_BYTES = BYTES - Integer.BYTES;
    private static final int READ_ATTEMPTS = 5;

    private final RandomAccessFile file;
    private final byte[] sector = new byte[BYTES];
    private final CRC32C crc = new CRC32C();

    SectorFile(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "rw");
    }

    static ByteBuffer newContent() {
        return ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Makes the file appear with all its content, and on disk. */
    static void create(Path path, ByteBuffer content) throws IOException {
        Path draft = PrivateFiles.createFile(path.resolveSibling(path.getFileName() + ".new"));
        try (SectorFile file = new SectorFile(draft)) {
            file.write(content);
            file.sync();
        }
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        PrivateFiles.syncDirectory(path.resolveSibling(""));
    }

    static ByteBuffer read(Path path) throws IOException {
        for (int attempt = 0; attempt < READ_ATTEMPTS; attempt++) { // a read may overlap another process's write
            byte[] bytes = Files.readAllBytes(path);
            if (bytes.length == BYTES
                    && Bytes.getInt(bytes, CONTENT_BYTES) == Bytes.checksum(new CRC32C(), bytes, 0, CONTENT_BYTES)) {
                return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
            }
            LockSupport.parkNanos(2_000_000);
        }
        throw new JournalDamagedException(new Damage(path, 0, -1, "it does not match its checksum"));
    }

    void write(ByteBuffer content) throws IOException {
        content.get(0, sector);
        Bytes.putInt(sector, CONTENT_BYTES, Bytes.checksum(crc, sector, 0, CONTENT_BYTES));
        file.seek(0);
        file.write(sector);
    }

    /** Syncs through the channel, which on macOS flushes the drive's cache too, as the descriptor's sync does not. */
    void sync() throws IOException {
        boolean interrupted = Thread.interrupted(); // it would close the file
        try {
            file.getChannel().force(true);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
