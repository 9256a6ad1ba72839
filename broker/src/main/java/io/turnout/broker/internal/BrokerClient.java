package io.turnout.broker.internal;

import static java.lang.System.Logger.Level.ERROR;

import io.turnout.broker.PeerText;
import io.turnout.broker.User;
import io.turnout.broker.internal.store.Contents;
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
final class BrokerClient implements Client {
    private static final System.Logger LOG = System.getLogger(BrokerClient.class.getName());

    final BrokerCore core;
    final Host host;
    final Access access;
    final Slice userName;
    final Parking unwritable = new Parking();
    final long connectedAtMillis;
    boolean published;
    boolean blocked;

    @Nullable
    Peer peer;

    private final Runnable abort;
    final Set<BrokerSession> sessions = new LinkedHashSet<>();
    private final Set<Queue> exclusiveQueues = new LinkedHashSet<>();
    private @Nullable Consumer<String> goodbye;
    private boolean writable = true;
    private int largestDelivery = Integer.MAX_VALUE;

    /** The size of the message that had to wait, so that it is not loaded again in vain. */
    private int postponedBytes;

    private boolean closed;
    private long awaitedTicket = RecordLog.NONE;

    BrokerClient(Host host, User user, Runnable abort) {
        core = host.core;
        this.host = host;
        connectedAtMillis = core.nowMillis();
        this.abort = abort;
        access = new Access(user, host);
        userName = Slice.of(user.name());
        // Nothing is delivered until the journal knows that the last stop is no longer the latest news.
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
        BrokerSession session = new BrokerSession(this, listener);
        sessions.add(session);
        return session;
    }

    @Override
    public void onEviction(Consumer<String> action) {
        goodbye = action;
    }

    @Override
    public Watch watch(String exchange, String pattern) {
        core.catchUp();
        return new ExchangeWatch(this, exchange, pattern);
    }

    @Override
    public void allowDeliveriesUpTo(int bytes) {
        largestDelivery = bytes;
        writable = bytes >= postponedBytes && !closed && !core.isShuttingDown();
        if (writable) {
            core.dispatcher.resumeSoon(this); // not now, since this may be in the middle of a delivery
        }
    }

    @Override
    public boolean takePublished() {
        boolean result = published;
        published = false;
        return result;
    }

    @Override
    public boolean awaitsSync() {
        if (awaitedTicket != RecordLog.NONE && core.ledger.isSynced(RecordLog.NONE, awaitedTicket)) {
            awaitedTicket = RecordLog.NONE;
        } else if (awaitedTicket != RecordLog.NONE && core.ledger.hasFailed()) {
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
            core.closeSoon(this);
        }
    }

    /** Returns the connection's name, which is empty without a socket. */
    String name() {
        return peer == null ? "" : peer.name();
    }

    boolean isClosed() {
        return closed;
    }

    boolean isWritable() {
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
        awaitedTicket = Math.max(awaitedTicket, core.ledger.unsyncedDefinitions());
    }

    /** Removes what a deletion or an unbinding has left unused, and holds output back until all that is on disk. */
    void finishRemoval() {
        core.hosts.catchUp();
        awaitDefinitions();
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
    void evict(String reason) {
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

    Queue createQueue(String name, QueueSettings settings, boolean exclusive) {
        core.queueQuota.checkRoom();
        long id = settings.durable && !exclusive ? core.ledger.define(host, name, settings) : 0;
        Queue queue = new Queue(host, name, settings, exclusive ? this : null, new Contents(core.storage, id));
        if (exclusive) {
            exclusiveQueues.add(queue);
        }
        host.add(queue);
        return queue;
    }

    void disown(Queue queue) {
        exclusiveQueues.remove(queue);
    }

    void onClosed(BrokerSession session) {
        sessions.remove(session);
    }

    void finishClosing() {
        core.arrivals.watchers.removeAllOf(this);
        List.copyOf(sessions).forEach(BrokerSession::finishClosing);
        List.copyOf(exclusiveQueues).forEach(Queue::delete);
    }
}
