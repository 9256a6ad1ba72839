package io.turnout.engine.spi;

import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Files and directories that only their owner can read, on systems that have such permissions, and that survive a crash. */
public final class PrivateFiles {
    private static final Set<PosixFilePermission> DIRECTORY = PosixFilePermissions.fromString("rwx------");
    private static final FileAttribute<?>[] DIRECTORY_ATTRIBUTES = {PosixFilePermissions.asFileAttribute(DIRECTORY)};
    private static final FileAttribute<?>[] FILE_ATTRIBUTES = {
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
    };
    private static final FileAttribute<?>[] NO_ATTRIBUTES = {};

    /** Writes a file's content, and may close the stream. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private PrivateFiles() {}

    /** Creates the directory, or takes over an empty one. One that holds other files keeps its permissions. */
    public static void createDirectory(Path directory) throws IOException {
        for (Path part = directory; part != null; part = part.getParent()) {
            if (Files.isRegularFile(part)) {
                throw new IOException((part.equals(directory) ? "it" : part) + " is not a directory");
            }
        }
        Path parent = directory.toAbsolutePath().resolve("..").normalize();
        if (!Files.isDirectory(directory)) {
            if (!Files.isDirectory(parent)) {
                Files.createDirectories(parent);
            }
            Files.createDirectories(directory, isPosix(directory) ? DIRECTORY_ATTRIBUTES : NO_ATTRIBUTES);
            syncDirectory(parent);
        } else if (isPosix(directory) && list(directory).isEmpty()) {
            try {
                syncDirectory(parent); // whoever made it may not have, or may have died first
            } catch (AccessDeniedException notOurs) {
                // Then it was not made by us, nor a moment ago.
            }
            try {
                Files.setPosixFilePermissions(directory, DIRECTORY);
            } catch (FileSystemException notOurs) {
                // A mounted volume often belongs to another user. All that goes into it is private in any case.
            }
        }
    }

    /** Creates an empty file, unless it exists. */
    public static Path createFile(Path file) throws IOException {
        return file.toFile().exists() ? file : Files.createFile(file, isPosix(file) ? FILE_ATTRIBUTES : NO_ATTRIBUTES);
    }

    /** Makes the names in a directory survive a power failure. */
    public static void syncDirectory(Path directory) throws IOException {
        try (FileChannel channel = openDirectory(directory)) {
            if (channel != null) {
                channel.force(true);
            }
        }
    }

    /** Opens a directory for syncing, or returns null on a system that has no such thing. */
    public static @Nullable FileChannel openDirectory(Path directory) throws IOException {
        return isPosix(directory) ? FileChannel.open(directory.toAbsolutePath(), READ) : null;
    }

    /** Returns a directory's entries in order of name. */
    public static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        }
    }

    /** As {@link #write(Path, byte[])}, in UTF-8. */
    public static void write(Path file, String text) throws IOException {
        write(file, text.getBytes(StandardCharsets.UTF_8));
    }

    /** Replaces a file with one that only its owner may read. A crash leaves the old content, or after this the new. */
    public static void write(Path file, byte[] content) throws IOException {
        write(file, out -> out.write(content));
    }

    /** As {@link #write(Path, byte[])}, for content that is too large to hold twice. */
    public static void write(Path file, Content content) throws IOException {
        Path directory = parentOf(file);
        createParents(directory);
        Path draft = Files.createTempFile(directory, ".", ".new");
        try {
            try (OutputStream out = Files.newOutputStream(draft)) {
                content.writeTo(out);
            }
            try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        syncDirectory(directory);
    }

    private static void createParents(Path directory) throws IOException {
        if (!Files.exists(directory)) {
            createParents(parentOf(directory));
            Files.createDirectories(directory);
            syncDirectory(parentOf(directory));
        }
    }

    private static Path parentOf(Path file) {
        return Objects.requireNonNull(file.toAbsolutePath().getParent());
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}
