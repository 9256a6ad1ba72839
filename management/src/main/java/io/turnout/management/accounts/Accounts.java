package io.turnout.management.accounts;

import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.PermissionExpression;
import io.turnout.broker.User;
import io.turnout.broker.Users;
import io.turnout.engine.Engine;
import io.turnout.engine.spi.Chores;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A running server's accounts, kept in step with their file if it has a data directory. Safe for any thread. */
public final class Accounts implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Accounts.class.getName());
    private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

    private record Store(AccountsFile file, AccountsLock lock, Chores watcher) {}

    private final Users users = Users.of();
    private final Engine engine;
    private final @Nullable Store store;
    private volatile Roster roster;
    private byte @Nullable [] inForce;
    private @Nullable String reportedFault;
    private boolean closed;

    private Accounts(Engine engine, Roster configured, @Nullable Store store) {
        this.engine = engine;
        this.store = store;
        roster = configured;
    }

    /** Opens the accounts, and creates their virtual hosts. With no directory, changes last until the server stops. */
    public static Accounts open(Engine engine, Roster configured, @Nullable Path directory) throws IOException {
        if (directory == null) {
            Accounts accounts = new Accounts(engine, configured, null);
            accounts.publish(configured);
            return accounts;
        }
        AccountsFile file = new AccountsFile(directory);
        Store store = new Store(file, new AccountsLock(file), new Chores("turnout-accounts"));
        Accounts accounts = new Accounts(engine, configured, store);
        try {
            accounts.reload(store);
        } catch (IOException e) {
            accounts.close();
            throw e;
        }
        store.watcher().every(POLL_INTERVAL, () -> accounts.watch(store)).start();
        return accounts;
    }

    /** Returns the users as the broker sees them. */
    public Users users() {
        return users;
    }

    /** Returns the accounts as they stand, which the caller must not change. */
    public Roster roster() {
        return roster;
    }

    /** Edits a copy of the accounts and, unless that throws, saves it and puts it in force. */
    public synchronized <T> T change(Function<Roster, T> edit) throws IOException {
        FileLock turn = store == null ? null : store.lock().forChange();
        try (turn) {
            if (store != null) {
                reload(store);
            }
            Roster changed = roster.storing(roster);
            T result = edit.apply(changed);
            if (store != null) {
                inForce = store.file().write(changed);
                store.lock().announce(inForce);
            }
            publish(changed);
            return result;
        }
    }

    @Override
    public void close() throws IOException {
        if (store != null) {
            store.watcher().close();
            synchronized (this) {
                closed = true;
                store.lock().close();
            }
        }
    }

    private synchronized void watch(Store watched) {
        try {
            if (!closed && (watched.file().mayHaveChanged() || reportedFault != null)) {
                reload(watched);
                reportedFault = null;
            }
        } catch (IOException | RuntimeException e) {
            if (!e.toString().equals(reportedFault)) {
                reportedFault = e.toString();
                LOG.log(WARNING, "keeping the users as they were: {0}", reportedFault);
            }
        }
    }

    private void reload(Store from) throws IOException {
        byte[] content = from.file().read();
        if (!Arrays.equals(content, inForce)) {
            from.lock().requireNoneGone(content);
            Roster read = roster.storing(from.file().parse(content));
            read.storedUsers.keySet().stream()
                    .filter(name -> read.sourceOf(name) == Roster.Source.CONFIG)
                    .forEach(name -> LOG.log(WARNING, "the config''s list of users hides the stored user {0}", name));
            publish(read);
            from.lock().announce(content);
            inForce = content;
        }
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
    }

    private static void warnOfRefusals(User user) {
        Stream.concat(
                        user.permissions().values().stream()
                                .flatMap(granted -> Stream.of(granted.configure(), granted.write(), granted.read())),
                        user.topicPermissions().values().stream()
                                .flatMap(byExchange -> byExchange.values().stream())
                                .flatMap(keys -> Stream.of(keys.write(), keys.read())))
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
