package io.turnout.management.accounts;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.turnout.journal.JournalException;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.Table;
import io.turnout.journal.spi.TableName;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.FileLock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Commits a running server's accounts to its journal. Safe for any thread. */
final class AccountsStore implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(AccountsStore.class.getName());
    private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(10);

    final AccountsChannel channel;
    private final AccountsFile file;
    private final Table table;
    private final AccountRecords records;
    private Roster roster = Roster.empty();
    /** The last file that went into the roster. */
    private AccountsFile.@Nullable Content taken;

    private long changes;
    private long committedChanges;

    AccountsStore(JournalAccess journal) throws IOException {
        file = new AccountsFile(journal.directory());
        table = journal.table(TableName.ACCOUNTS);
        records = new AccountRecords(table);
        channel = new AccountsChannel(journal.directory());
    }

    /** Reads the accounts. A command that found the server stopped finishes first, and later ones use the channel. */
    synchronized Roster open() throws IOException {
        FileLock turn = channel.lock(AccountsChannel.Side.COMMAND);
        try (turn) {
            channel.lock(AccountsChannel.Side.SERVER);
        }
        AccountsFile.Content waiting = file.take();
        roster = records.open(waiting);
        if (waiting != null) {
            putFile(waiting, roster);
        }
        reserve();
        return roster;
    }

    /** Returns the accounts of a file that has appeared, which replace the others, or null if there is none. */
    synchronized @Nullable Roster takeFile() throws IOException {
        AccountsFile.Content content = file.take();
        if (content == null) {
            return null;
        }
        putFile(content, content.roster().inPlaceOf(roster));
        return roster;
    }

    synchronized void put(Roster next) {
        roster = next;
        changes++;
    }

    /** Returns once all that was put is committed. */
    void commit() throws IOException {
        if (!tryCommit(COMMIT_TIMEOUT)) {
            throw new NotCommittedException("the disk has not taken it in " + COMMIT_TIMEOUT.toSeconds() + " s", null);
        }
    }

    /** As {@link #commit}, but returns false if that takes longer than this. With nothing to do it makes no garbage. */
    boolean tryCommit(Duration timeout) throws IOException {
        try {
            long ticket;
            long covered;
            AccountsFile.Content coveredFile;
            synchronized (this) {
                if (committedChanges == changes) {
                    return true;
                }
                ticket = records.write(roster);
                covered = changes;
                coveredFile = taken;
            }
            if (!table.awaitCommitted(ticket, timeout)) {
                return false;
            }
            if (coveredFile != null) {
                file.delete(coveredFile);
            }
            noteCommitted(covered);
            return true;
        } catch (JournalException | IOException e) {
            throw new NotCommittedException(
                    e instanceof JournalException ? String.valueOf(e.getMessage()) : e.toString(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while saving the users");
        }
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            commit();
        } catch (NotCommittedException e) {
            LOG.log(WARNING, "stopping with changes to the users that may not be saved; check them after the restart");
        }
    }

    private void putFile(AccountsFile.Content content, Roster next) {
        LOG.log(INFO, "{0} replaces the stored users and virtual hosts, and moves into the journal", file.path);
        taken = content;
        put(next);
    }

    private synchronized void noteCommitted(long covered) {
        committedChanges = Math.max(committedChanges, covered);
        reserve();
    }

    private void reserve() {
        try {
            channel.reserve(records.bytes());
        } catch (IOException e) {
            LOG.log(WARNING, "''turnout user'' may fail while the disk is full: {0}", e.toString());
        }
    }
}
