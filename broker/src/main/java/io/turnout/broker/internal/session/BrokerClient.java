package io.turnout.broker.internal.session;

import static java.lang.System.Logger.Level.ERROR;

import io.turnout.broker.PeerText;
import io.turnout.broker.User;
import io.turnout.broker.internal.loop.Lifecycle;
import io.turnout.broker.internal.loop.Scheduler;
import io.turnout.broker.internal.model.Access;
import io.turnout.broker.internal.model.Host;
import io.turnout.broker.internal.model.QueueSettings;
import io.turnout.broker.internal.queue.BlockedLinks;
import io.turnout.broker.internal.queue.Queue;
import io.turnout.broker.internal.queue.QueueOwner;
import io.turnout.broker.internal.queue.QueueTable;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.Peer;
import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.SessionListener;
import io.turnout.broker.spi.Watch;
import io.turnout.engine.Slice;
import io.turnout.journal.spi.RecordLog;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One logged-in connection. */
public final class BrokerClient implements Client, QueueOwner {
    private static final System.Logger LOG = System.getLogger(BrokerClient.class.getName());

    final QueueTable queues;
    public final Host host;
    final Access access;
    final Operations operations;
    final Slice userName;
    final BlockedLinks unwritable = new BlockedLinks();
    public final long connectedAtMillis;
    boolean published;
    public boolean blocked;

    public @Nullable Peer peer;

    private final Clients clients;
    private final Persistence persistence;
    private final Lifecycle lifecycle;
    private final Runnable abort;
    public final Set<BrokerSession> sessions = new LinkedHashSet<>();
    private final Set<Queue> exclusiveQueues = new LinkedHashSet<>();
    private @Nullable Consumer<String> goodbye;
    private boolean writable = true;
    private int largestDelivery = Integer.MAX_VALUE;

    /** The size of the message that had to wait, so that it is not loaded again in vain. */
    private int postponedBytes;

    private boolean closed;
    private long awaitedTicket = RecordLog.NONE;

    BrokerClient(
            Clients clients,
            QueueTable queues,
            User user,
            Runnable abort,
            Persistence persistence,
            Lifecycle lifecycle,
            Scheduler scheduler,
            long nowMillis) {
        this.clients = clients;
        operations = new Operations(scheduler);
        this.queues = queues;
        this.persistence = persistence;
        this.lifecycle = lifecycle;
        host = queues.host;
        connectedAtMillis = nowMillis;
        this.abort = abort;
        access = new Access(user, host);
        userName = Slice.of(user.name());
        // Until the first checkpoint is synced, a crash looks like a clean stop, and deliveries would not be marked as
        // repeats.
        awaitDefinitions();
    }

    @Override
    public User user() {
        return access.user();
    }

    @Override
    public String virtualHost() {
        return host.name;
    }

    @Override
    public void identify(Peer socket) {
        peer = socket;
    }

    @Override
    public void setBlocked(boolean isBlocked) {
        blocked = isBlocked;
    }

    @Override
    public Session openSession(SessionListener listener) {
        BrokerSession session = clients.openSession(this, listener);
        sessions.add(session);
        return session;
    }

    @Override
    public void onEviction(Consumer<String> action) {
        goodbye = action;
    }

    @Override
    public Watch watch(String exchange, String pattern) {
        return clients.watch(this, exchange, pattern);
    }

    @Override
    public void allowDeliveriesUpTo(int bytes) {
        largestDelivery = bytes;
        writable = bytes >= postponedBytes && !closed && !lifecycle.isShuttingDown();
        if (writable && !unwritable.isEmpty()) {
            clients.resumeSoon(this);
        }
    }

    @Override
    public boolean takePublished() {
        boolean result = published;
        published = false;
        return result;
    }

    @Override
    public void handleInput(Runnable decoder) {
        operations.handleInput(decoder);
    }

    @Override
    public boolean mustWait(Runnable decoder) {
        return operations.mustWait(decoder);
    }

    @Override
    public boolean awaitsSync() {
        if (!operations.isIdle()) {
            return true;
        }
        if (awaitedTicket != RecordLog.NONE && persistence.isSynced(RecordLog.NONE, awaitedTicket)) {
            awaitedTicket = RecordLog.NONE;
        } else if (awaitedTicket != RecordLog.NONE && persistence.hasFailed()) {
            awaitedTicket = RecordLog.NONE;
            abort.run(); // what waits to be sent would promise what is not so
            return true;
        }
        return awaitedTicket != RecordLog.NONE;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            writable = false;
            sessions.forEach(BrokerSession::silence);
            clients.closeSoon(this);
        }
    }

    /** Returns the connection's name, which is empty without a socket. */
    @Override
    public String name() {
        return peer == null ? "" : peer.name();
    }

    boolean isClosed() {
        return closed;
    }

    public boolean isWritable() {
        return writable;
    }

    /** Tells whether a message of this size must wait, in which case all others for this client do too. */
    boolean postpones(int bytes) {
        if (bytes <= largestDelivery) {
            postponedBytes = 0;
            return false;
        }
        postponedBytes = bytes;
        writable = false;
        return true;
    }

    /** Holds output back until every durable declaration so far is on disk. */
    void awaitDefinitions() {
        awaitedTicket = Math.max(awaitedTicket, persistence.unsyncedDefinitions());
    }

    /** Removes what a deletion or an unbinding has left unused, and holds output back until all that is on disk. */
    void finishRemoval() {
        operations.perform(slice -> {
            clients.removeUnusedExchanges();
            awaitDefinitions();
            return false;
        });
    }

    /** Drops a connection whose receiver or filter threw. */
    void fail(Throwable cause) {
        LOG.log(
                ERROR,
                "closing a connection of user '" + PeerText.forLog(userName) + "' after an internal error",
                cause);
        drop();
    }

    /** Closes the connection, and tells the peer why. */
    public void evict(String reason) {
        if (goodbye == null) {
            drop();
        } else if (!closed) {
            close();
            goodbye.accept(reason);
        }
    }

    void update(User changed) {
        access.update(changed);
        sessions.forEach(BrokerSession::forgetPermissions);
    }

    void drop() {
        close();
        abort.run();
    }

    /** Holds output back until the entries that queues have gained and lost so far are on disk. */
    void awaitEntries() {
        persistence.syncAsDefinition();
        awaitDefinitions();
    }

    Queue createQueue(String name, QueueSettings settings, boolean exclusive) {
        Queue queue = queues.create(name, settings, exclusive ? this : null);
        if (exclusive) {
            exclusiveQueues.add(queue);
        }
        return queue;
    }

    @Override
    public void onDeleted(Queue queue) {
        exclusiveQueues.remove(queue);
    }

    /** Returns false for a session that had closed before. */
    boolean onClosed(BrokerSession session) {
        return sessions.remove(session);
    }

    /** Takes back what the client holds, after any operation that it has begun, and then has it forgotten. */
    void finishClosing(Runnable forget) {
        List.copyOf(sessions).forEach(session -> operations.perform(session.closing()));
        operations.perform(slice -> {
            while (!exclusiveQueues.isEmpty()) {
                if (!slice.take()) {
                    return true;
                }
                exclusiveQueues.iterator().next().delete();
            }
            forget.run();
            return false;
        });
    }
}
