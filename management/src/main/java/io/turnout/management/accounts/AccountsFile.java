package io.turnout.management.accounts;

import io.turnout.broker.PasswordHash;
import io.turnout.management.json.Fields;
import io.turnout.management.json.StrictJson;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileOwnerAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Collectors;

/** The file of what was made at run time, in the data directory. Only its owner can read it, and it is replaced whole. */
public final class AccountsFile {
    private static final String NAME = "accounts.json";
    static final String GUEST_DELETED = "guest_deleted";
    static final String IMPORTED = "imported";
    static final String FORMAT = "turnout_accounts_format";
    static final int VERSION = 1;

    /** Two changes this close together may leave a file with the same time. */
    private static final long COARSEST_TIME_MILLIS = 3000;

    /** A file may also be replaced by one of the same time and length, so it is read every so often in any case. */
    private static final int POLLS_PER_READ = 120;

    final Path path;
    private final File file;
    private long seenMillis = -1;
    private long seenLength;
    private long polls;

    AccountsFile(Path directory) {
        path = directory.resolve(NAME);
        file = path.toFile();
    }

    /** Creates a private file, unless it exists. What root makes goes to the directory's owner, whose server needs it. */
    static Path createPrivate(Path file) throws IOException {
        try {
            Files.createFile(file, only(file, "rw-------"));
        } catch (FileAlreadyExistsException e) {
            return file;
        }
        if (Files.getOwner(file).getName().equals("root")) {
            Files.getFileAttributeView(file, FileOwnerAttributeView.class, LinkOption.NOFOLLOW_LINKS)
                    .setOwner(Files.getOwner(file.resolveSibling(".")));
        }
        return file;
    }

    void createDirectory() throws IOException {
        Path directory = path.resolveSibling(".").toAbsolutePath().normalize();
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory.resolve("..").normalize());
            Files.createDirectory(directory, only(directory, "rwx------"));
        }
    }

    /** Tells, without making garbage, whether the file is worth reading again. One thread calls it. */
    boolean mayHaveChanged() {
        long millis = file.lastModified();
        long length = file.length();
        boolean changed = ++polls % POLLS_PER_READ == 0 || millis != seenMillis || length != seenLength;
        seenMillis = millis;
        seenLength = length;
        return changed || Math.abs(System.currentTimeMillis() - millis) < COARSEST_TIME_MILLIS;
    }

    /** Returns the file's bytes, or none if there is no file. */
    byte[] read() throws IOException {
        try {
            byte[] content = Files.readAllBytes(path);
            if (content.length == 0) {
                throw new IOException(path + ": the file is empty; restore it, or delete it to start afresh");
            }
            return content;
        } catch (NoSuchFileException e) {
            return new byte[0];
        }
    }

    Roster parse(byte[] content) throws IOException {
        Roster roster = Roster.empty();
        try {
            if (content.length > 0) {
                Fields stored = StrictJson.read(content);
                long version = stored.number(FORMAT, 1, Integer.MAX_VALUE);
                if (version != VERSION) {
                    throw stored.fault(FORMAT, "this Turnout reads format " + VERSION + ", not " + version);
                }
                AccountsReader.mergeStored(stored, roster);
                roster.guestDeleted = stored.flag(GUEST_DELETED, false);
                Fields imported = stored.object(IMPORTED);
                roster.imported = stored.has(IMPORTED)
                        ? imported.names().stream()
                                .collect(Collectors.toMap(key -> key, key -> imported.value(key, PasswordHash::parse)))
                        : null;
            }
        } catch (IllegalArgumentException e) {
            throw new IOException(path + ": " + e.getMessage(), e);
        }
        return roster;
    }

    /** Returns what it wrote, once that would outlast a power failure. */
    byte[] write(Roster roster) throws IOException {
        byte[] content = StrictJson.writeIndented(AccountsWriter.stored(roster));
        replace(path, content);
        return content;
    }

    /** Replaces a private file in one step, which outlasts a power failure. */
    public static void replace(Path path, byte[] content) throws IOException {
        Path draft = path.resolveSibling(path.getFileName() + ".new");
        Files.deleteIfExists(draft);
        Files.write(
                createPrivate(draft),
                content,
                StandardOpenOption.WRITE,
                StandardOpenOption.SYNC,
                LinkOption.NOFOLLOW_LINKS);
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        if (isPosix(path)) {
            try (FileChannel directory = FileChannel.open(path.resolveSibling("."))) {
                directory.force(true);
            }
        }
    }

    private static FileAttribute<?>[] only(Path path, String mode) {
        return isPosix(path)
                ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))}
                : new FileAttribute<?>[0];
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}
