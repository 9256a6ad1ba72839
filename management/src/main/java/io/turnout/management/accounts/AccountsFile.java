package io.turnout.management.accounts;

import io.turnout.engine.spi.PrivateFiles;
import io.turnout.management.json.StrictJson;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileOwnerAttributeView;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An {@code accounts.json} in the data directory: a replacement for the stored accounts, which the server has yet to
 * commit. It comes from format 1, from a person, or from {@code turnout user} while the server is stopped. The server
 * deletes it after the commit and before it confirms any later change, so after a crash it can always be taken again.
 */
final class AccountsFile {
    /** What the file held when it was read. */
    @SuppressWarnings("ArrayRecordComponent") // compared by identity
    record Content(byte[] bytes, Roster roster) {}

    final Path path;
    private final File file;
    private @Nullable Content taken;

    AccountsFile(Path directory) {
        path = directory.resolve("accounts.json");
        file = path.toFile();
    }

    /** What root makes goes to the directory's owner, whose server needs it. */
    static Path giveToDirectoryOwner(Path file) throws IOException {
        if (Files.getOwner(file, LinkOption.NOFOLLOW_LINKS).getName().equals("root")) {
            Files.getFileAttributeView(file, FileOwnerAttributeView.class, LinkOption.NOFOLLOW_LINKS)
                    .setOwner(Files.getOwner(file.resolveSibling(".")));
        }
        return file;
    }

    /** Returns the content, unless there is no file or this has returned it already. With no file it makes no garbage. */
    synchronized @Nullable Content take() throws IOException {
        byte[] bytes = file.exists() ? read() : null;
        if (bytes == null || (taken != null && Arrays.equals(bytes, taken.bytes()))) {
            return null;
        } else if (bytes.length == 0) {
            throw new IOException(path + ": the file is empty; restore it, or delete it to keep what the journal has");
        }
        taken = new Content(bytes, AccountsJson.read(bytes, path));
        return taken;
    }

    /** Deletes the file, unless it has been replaced since this content was taken. */
    @SuppressWarnings("ReferenceEquality") // the same bytes may be put there again, and must then be taken again
    synchronized void delete(Content committed) throws IOException {
        if (committed == taken) {
            if (Arrays.equals(read(), committed.bytes())) {
                Files.delete(path);
            }
            PrivateFiles.syncDirectory(path.resolveSibling("."));
            taken = null;
        }
    }

    void write(Roster roster) throws IOException {
        PrivateFiles.write(path, StrictJson.writeIndented(AccountsJson.all(roster)));
        giveToDirectoryOwner(path);
    }

    private byte @Nullable [] read() throws IOException {
        try {
            return Files.readAllBytes(path);
        } catch (NoSuchFileException e) {
            return null;
        }
    }
}
