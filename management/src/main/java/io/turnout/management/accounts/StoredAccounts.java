package io.turnout.management.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.JournalReader;
import io.turnout.journal.spi.Table;
import io.turnout.journal.spi.TableName;
import io.turnout.management.accounts.AccountsChannel.Kind;
import io.turnout.management.accounts.AccountsChannel.Message;
import io.turnout.management.accounts.AccountsChannel.Side;
import io.turnout.management.json.StrictJson;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A data directory's accounts, for a program other than its server. Only the server writes the journal: a change goes to
 * it at once if it runs, and otherwise waits in {@link AccountsFile} for its next start.
 */
public final class StoredAccounts {
    private final Path directory;
    private final Roster configured;

    public StoredAccounts(Path directory, Roster configured) {
        this.directory = directory;
        this.configured = configured;
    }

    public Path directory() {
        return directory;
    }

    /** Reads the accounts of a directory that must exist, since a mistyped one would pass for a new server's. */
    public Roster readExisting() throws IOException {
        requireDirectory();
        return read();
    }

    /** Returns what is stored, as the text of an {@code accounts.json}. */
    public String export() throws IOException {
        return new String(StrictJson.writeIndented(AccountsJson.all(readExisting())), UTF_8);
    }

    /**
     * Completes a journal's salvage with the accounts that wait for a server's start, if there are any.
     *
     * @throws IOException that says what to do, if the accounts were damaged
     */
    public static void salvage(Path directory, Path target) throws IOException {
        AccountsFile.Content content = new AccountsFile(directory).take();
        if (content != null) {
            new AccountsFile(target).write(content.roster());
        }
        new StoredAccounts(target, Roster.empty()).read();
    }

    /** Returns once a change is durable, and in force on any server of this directory. The edit may run more than once. */
    public void change(Consumer<Roster> edit) throws IOException {
        if (!Files.isDirectory(directory)) {
            edit.accept(read()); // so that a refusal leaves no directory behind
            PrivateFiles.createDirectory(directory);
        }
        try (AccountsChannel channel = new AccountsChannel(directory)) {
            FileLock turn = channel.lock(Side.COMMAND);
            try (turn) {
                if (!channel.isPresent(Side.SERVER) || !changeOnServer(channel, edit)) {
                    Roster roster = read();
                    edit.accept(roster);
                    new AccountsFile(directory).write(roster);
                }
            }
        }
    }

    /** As {@link #change}, in a directory that must exist. In a new one it would change a guest whom no server has. */
    public void changeExisting(Consumer<Roster> edit) throws IOException {
        requireDirectory();
        change(edit);
    }

    /** Returns false if the server stopped before it was given the change. */
    private boolean changeOnServer(AccountsChannel channel, Consumer<Roster> edit) throws IOException {
        Message answer;
        do { // the result for a command that was killed may come first
            answer = channel.ask(Side.SERVER, Kind.REQUEST);
            if (answer == null) {
                return false;
            }
        } while (answer.kind() != Kind.ACCOUNTS);
        Roster roster = configured.storing(AccountsJson.read(answer.body(), "the server's accounts"));
        edit.accept(roster);
        answer = channel.ask(Side.SERVER, Kind.EDITED, StrictJson.write(AccountsJson.all(roster)));
        if (answer == null) {
            throw new IOException(
                    "the server stopped before it confirmed the change; see whether 'turnout user list' has it");
        } else if (answer.kind() != Kind.RESULT || answer.body().length > 0) {
            throw new IOException(new String(answer.body(), UTF_8));
        }
        return true;
    }

    /** The file comes first, since a running server deletes it only once the journal has it. */
    private Roster read() throws IOException {
        AccountsFile.Content waiting = new AccountsFile(directory).take();
        return configured.storing(AccountRecords.read(this::readRows, waiting));
    }

    private Map<String, byte[]> readRows() {
        String[] journalFiles = directory.toFile().list((parent, name) -> name.matches("state|run-\\d+"));
        if (journalFiles == null ? Files.notExists(directory) : journalFiles.length == 0) {
            return Map.of();
        }
        try (JournalReader journal = JournalReader.open(directory)) {
            return Table.read(journal, TableName.ACCOUNTS);
        }
    }

    private void requireDirectory() throws IOException {
        if (!Files.isDirectory(directory)) {
            throw new IOException(directory + ": no such data directory");
        }
    }
}
