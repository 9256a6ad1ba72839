package io.turnout.broker.internal.session;

import io.turnout.broker.User;
import io.turnout.broker.internal.loop.Lifecycle;
import io.turnout.broker.internal.loop.Turn;
import io.turnout.broker.internal.model.Host;
import io.turnout.broker.internal.model.Hosts;
import io.turnout.broker.internal.queue.Queues;
import io.turnout.broker.internal.queue.Watchers;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.broker.spi.SessionListener;
import io.turnout.broker.spi.Watch;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The logged-in connections. Closing or resuming one is put off, since it may be asked for in the middle of a delivery. */
public final class Clients {
    private final Hosts hosts;
    private final Queues queues;
    private final Sessions sessions;
    private final Watchers watchers;
    private final Persistence persistence;
    private final Lifecycle lifecycle;
    private final Turn turn;
    /** Concurrent only so that a listing can keep its iterator from one turn to the next. */
    private final Set<BrokerClient> all = ConcurrentHashMap.newKeySet();

    private final ArrayDeque<BrokerClient> closing = new ArrayDeque<>();
    private final ArrayDeque<BrokerClient> resumed = new ArrayDeque<>();

    public Clients(
            Hosts hosts,
            Queues queues,
            Sessions sessions,
            Watchers watchers,
            Persistence persistence,
            Lifecycle lifecycle,
            Turn turn) {
        this.hosts = hosts;
        this.queues = queues;
        this.sessions = sessions;
        this.watchers = watchers;
        this.persistence = persistence;
        this.lifecycle = lifecycle;
        this.turn = turn;
    }

    public Client connect(User user, String virtualHost, Runnable abort, long nowMillis) {
        Host host = hosts.find(virtualHost);
        if (host == null) {
            throw new BrokerException(ReplyCode.NOT_ALLOWED, "vhost " + virtualHost + " not found");
        }
        BrokerClient client = new BrokerClient(this, queues.in(host), user, abort, persistence, lifecycle, nowMillis);
        all.add(client);
        return client;
    }

    public Collection<BrokerClient> all() {
        return all;
    }

    public void evictAllIn(Host host) {
        all.stream()
                .filter(client -> client.host == host)
                .forEach(client -> client.evict("vhost '" + host.name + "' is deleted"));
    }

    public boolean hasWork() {
        return !closing.isEmpty() || !resumed.isEmpty();
    }

    /** Gives the consumers of sockets that have room again their turns. */
    public void resume() {
        for (BrokerClient client = resumed.poll(); client != null; client = resumed.poll()) {
            if (client.isWritable()) {
                client.unwritable.release();
            }
        }
    }

    /** Takes back what closed connections held, and tells whether there were any. */
    public boolean finishClosing() {
        boolean any = !closing.isEmpty();
        for (BrokerClient client = closing.poll(); client != null; client = closing.poll()) {
            all.remove(client);
            watchers.removeAllOf(client);
            client.finishClosing();
        }
        return any;
    }

    public void closeAll() {
        List.copyOf(all).forEach(BrokerClient::close);
        finishClosing();
    }

    BrokerSession openSession(BrokerClient client, SessionListener listener) {
        return sessions.open(client, listener);
    }

    Watch watch(BrokerClient client, String exchange, String pattern) {
        turn.catchUp();
        return new ExchangeWatch(client, watchers, exchange, pattern);
    }

    /** Deletes the auto-delete exchanges that a client's last step has left unused. */
    void removeUnusedExchanges() {
        hosts.catchUp();
    }

    void resumeSoon(BrokerClient client) {
        resumed.add(client);
    }

    void closeSoon(BrokerClient client) {
        closing.add(client);
    }
}
