package io.turnout.management.accounts;

import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/** A data directory's accounts, for a program other than its server, which may or may not be running. */
public final class StoredAccounts {
    private final Path directory;
    private final AccountsFile file;
    private final Roster configured;

    public StoredAccounts(Path directory, Roster configured) {
        this.directory = directory;
        file = new AccountsFile(directory);
        this.configured = configured;
    }

    public Path directory() {
        return directory;
    }

    /** Reads the accounts of a directory that must exist, since a mistyped one would pass for a new server's. */
    public Roster readExisting() throws IOException {
        if (!Files.isDirectory(directory)) {
            throw new IOException(directory + ": no such data directory");
        }
        return read();
    }

    /** Copies what is stored to another directory, if anything is. */
    public static void copy(Path directory, Path target) throws IOException {
        AccountsFile file = new AccountsFile(directory);
        byte[] content = file.read();
        if (content.length > 0) {
            new AccountsFile(target).write(file.parse(content));
        }
    }

    /** Saves a change, and returns once any server on this directory has it. The edit may run more than once. */
    public void change(Consumer<Roster> edit) throws IOException {
        edit.accept(read()); // so that a refusal leaves no directory behind
        file.createDirectory();
        try (AccountsLock lock = new AccountsLock(file)) {
            byte[] before;
            byte[] after;
            FileLock turn = lock.forChange();
            try (turn) {
                before = file.read();
                lock.requireNoneGone(before);
                Roster roster = configured.storing(file.parse(before));
                edit.accept(roster);
                after = file.write(roster);
            }
            if (!Arrays.equals(before, after)) {
                lock.awaitDisuse(before);
            }
        }
    }

    /** As {@link #change}, in a directory that must exist. In a new one it would change a guest whom no server has. */
    public void changeExisting(Consumer<Roster> edit) throws IOException {
        readExisting();
        change(edit);
    }

    private Roster read() throws IOException {
        return configured.storing(file.parse(file.read()));
    }
}
