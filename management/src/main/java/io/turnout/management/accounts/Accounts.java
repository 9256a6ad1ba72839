package io.turnout.management.accounts;

import static java.lang.System.Logger.Level.WARNING;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.broker.PeerText;
import io.turnout.broker.PermissionExpression;
import io.turnout.broker.User;
import io.turnout.broker.Users;
import io.turnout.broker.spi.MemoryBudget;
import io.turnout.engine.Engine;
import io.turnout.engine.spi.Chores;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.management.accounts.AccountsChannel.Kind;
import io.turnout.management.accounts.AccountsChannel.Message;
import io.turnout.management.accounts.AccountsChannel.Side;
import io.turnout.management.json.StrictJson;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A running server's accounts, which are records in its journal if it has one. A change is put in force first and then
 * committed, so that a full disk cannot delay a revocation. Safe for any thread.
 */
public final class Accounts implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Accounts.class.getName());
    private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

    private final Users users = Users.of();
    private final Engine engine;
    private final @Nullable AccountsStore store;
    private final Chores watcher = new Chores("turnout-accounts");
    private volatile Roster roster;
    private MemoryBudget.@Nullable Account memory;
    private @Nullable String reportedFault;
    private volatile boolean closed;

    private Accounts(Engine engine, Roster configured, @Nullable AccountsStore store) {
        this.engine = engine;
        this.store = store;
        roster = configured;
    }

    /** Opens the accounts, and creates their virtual hosts. With no journal, changes last until the server stops. */
    public static Accounts open(Engine engine, Roster configured, @Nullable Journal journal) throws IOException {
        if (journal == null) {
            Accounts accounts = new Accounts(engine, configured, null);
            accounts.publish(configured);
            return accounts;
        }
        AccountsStore store = new AccountsStore(JournalAccess.of(journal));
        Accounts accounts = new Accounts(engine, configured, store);
        try {
            accounts.publishStored(store.open());
            store.commit();
        } catch (NotCommittedException e) {
            // The file that was taken is still there, and the watcher tries again.
        } catch (IOException | RuntimeException e) {
            accounts.close();
            throw e;
        }
        accounts.watcher.every(POLL_INTERVAL, () -> accounts.watch(store)).start();
        return accounts;
    }

    /** Counts the accounts from now on, and refuses a change that would take them past the limit. What is there stays. */
    public synchronized void countIn(MemoryBudget.Account account) {
        memory = account;
        account.set(RosterSize.of(roster));
    }

    /** Returns the users as the broker sees them. */
    public Users users() {
        return users;
    }

    /** Returns the accounts as they stand, which the caller must not change. */
    public Roster roster() {
        return roster;
    }

    /**
     * Edits a copy of the accounts and, unless that throws, puts it in force. Returns once it is committed.
     *
     * @throws NotCommittedException if it is in force, but the journal has not taken it
     */
    public <T> T change(Function<Roster, T> edit) throws IOException {
        T result;
        synchronized (this) {
            Roster changed = roster.storing(roster);
            result = edit.apply(changed);
            replace(changed);
        }
        if (store != null) {
            store.commit();
        }
        return result;
    }

    @Override
    public void close() throws IOException {
        closed = true;
        if (store != null) {
            watcher.close();
            store.close();
        }
    }

    private void watch(AccountsStore watched) {
        String fault = null;
        try {
            takeFile(watched);
        } catch (IOException | RuntimeException e) {
            fault = "keeping the users as they were: " + e;
        }
        try {
            if (watched.channel.peek() == Kind.REQUEST) {
                serveCommand(watched);
            } else {
                watched.tryCommit(POLL_INTERVAL);
            }
        } catch (IOException | RuntimeException e) {
            fault = fault == null ? "users and virtual hosts: " + e.getMessage() : fault;
        }
        if (fault != null && !fault.equals(reportedFault) && !closed) {
            LOG.log(WARNING, "{0}", fault);
        }
        reportedFault = fault;
    }

    private synchronized void takeFile(AccountsStore from) throws IOException {
        Roster stored = from.takeFile();
        if (stored != null) {
            publishStored(stored);
        }
    }

    /** Lets {@code turnout user} make one change. A command that refuses its own edit just goes away. */
    private void serveCommand(AccountsStore to) throws IOException {
        String problem = "";
        try {
            synchronized (this) {
                Message edited =
                        to.channel.ask(Side.COMMAND, Kind.ACCOUNTS, StrictJson.write(AccountsJson.all(roster)));
                if (edited == null || edited.kind() != Kind.EDITED) {
                    return;
                }
                replace(roster.storing(AccountsJson.read(edited.body(), "the command's accounts")));
            }
            to.commit();
        } catch (IOException | RuntimeException e) {
            problem = String.valueOf(e.getMessage());
        }
        to.channel.send(Kind.RESULT, problem.getBytes(UTF_8));
    }

    private void replace(Roster next) {
        long bytes = RosterSize.of(next);
        if (memory != null && bytes > memory.usedBytes() && !memory.allows(bytes)) {
            throw new IllegalArgumentException(
                    "the server has no memory for more users, permissions or virtual hosts: its limit of "
                            + (memory.limitBytes() >> 20) + " MiB is reached, and follows from its heap");
        }
        publish(next);
        if (store != null) {
            store.put(next);
        }
    }

    private void publishStored(Roster stored) {
        Roster read = roster.storing(stored);
        read.storedUsers.keySet().stream()
                .filter(name -> read.sourceOf(name) == Roster.Source.CONFIG)
                .forEach(name -> LOG.log(WARNING, "the config''s list of users hides the stored user {0}", name));
        publish(read);
    }

    private void publish(Roster next) {
        next.virtualHosts().forEach(engine::virtualHost);
        for (User user : next.users()) {
            if (!user.equals(users.find(user.name()))) {
                warnOfRefusals(user);
                users.put(user);
            }
        }
        users.all().stream()
                .map(User::name)
                .filter(name -> next.find(name).isEmpty())
                .forEach(users::remove);
        roster = next;
        if (memory != null) {
            memory.set(RosterSize.of(next));
        }
    }

    private static void warnOfRefusals(User user) {
        RosterSize.expressionsOf(user)
                .map(PermissionExpression::refusal)
                .filter(Objects::nonNull)
                .distinct()
                .forEach(refusal -> LOG.log(
                        WARNING,
                        "a stored permission of the user {0} allows nothing until it is set again: {1}",
                        user.name(),
                        PeerText.forLog(refusal)));
    }
}
