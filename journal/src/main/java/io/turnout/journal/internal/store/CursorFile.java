package io.turnout.journal.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.Damage;
import io.turnout.journal.JournalDamagedException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The stored position of a named cursor. The name is inside the file, so that it may be any text. */
public final class CursorFile implements Closeable {
    private static final int MAX_NAME_BYTES = 255;
    private static final String SUFFIX = ".cursor";

    private final Path path;
    private final ByteBuffer content;
    private @Nullable SectorFile file;

    private CursorFile(Path path, ByteBuffer content) {
        this.path = path;
        this.content = content;
    }

    public static List<Path> list(Path directory) throws IOException {
        return PrivateFiles.list(directory).stream()
                .filter(path -> path.toString().endsWith(SUFFIX))
                .toList();
    }

    public static CursorFile read(Path path) throws IOException {
        ByteBuffer content = SectorFile.read(path);
        if (Integer.compareUnsigned(content.getInt(Long.BYTES), MAX_NAME_BYTES) > 0) {
            throw new JournalDamagedException(new Damage(path, 0, -1, "its name is too long"));
        }
        return new CursorFile(path, content);
    }

    public static CursorFile create(Path directory, String name, long position) throws IOException {
        byte[] bytes = name.getBytes(UTF_8);
        if (bytes.length == 0 || bytes.length > MAX_NAME_BYTES || !new String(bytes, UTF_8).equals(name)) {
            throw new IllegalArgumentException("a cursor's name must be 1 to " + MAX_NAME_BYTES + " bytes of UTF-8");
        }
        ByteBuffer content =
                SectorFile.newContent().putLong(position).putInt(bytes.length).put(bytes);
        Path path = directory.resolve(UUID.nameUUIDFromBytes(bytes) + SUFFIX);
        SectorFile.create(path, content);
        return new CursorFile(path, content);
    }

    public String name() {
        return UTF_8.decode(content.slice(Long.BYTES + Integer.BYTES, content.getInt(Long.BYTES)))
                .toString();
    }

    public long position() {
        return content.getLong(0);
    }

    /** Opens the file for {@link #store}, which then never fails for want of a handle. */
    public CursorFile open() throws IOException {
        file = new SectorFile(path);
        return this;
    }

    /** Puts a new position on disk. */
    public void store(long position) throws IOException {
        Objects.requireNonNull(file).write(content.putLong(0, position));
        file.sync();
    }

    public void delete() throws IOException {
        close();
        Files.deleteIfExists(path);
        PrivateFiles.syncDirectory(path.resolveSibling(""));
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
            file = null;
        }
    }
}
