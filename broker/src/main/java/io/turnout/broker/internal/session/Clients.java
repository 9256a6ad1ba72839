package io.turnout.broker.internal.session;

import io.turnout.broker.User;
import io.turnout.broker.internal.loop.Lifecycle;
import io.turnout.broker.internal.loop.Scheduler;
import io.turnout.broker.internal.loop.TimeSlice;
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
    private static final int CLOSING_STEPS = 16;

    private final Hosts hosts;
    private final Queues queues;
    private final Sessions sessions;
    private final Watchers watchers;
    private final Persistence persistence;
    private final Lifecycle lifecycle;
    private final Scheduler scheduler;
    private final Scheduler.Task task;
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
            Scheduler scheduler) {
        this.scheduler = scheduler;
        task = scheduler.newTask(this::run);
        this.hosts = hosts;
        this.queues = queues;
        this.sessions = sessions;
        this.watchers = watchers;
        this.persistence = persistence;
        this.lifecycle = lifecycle;
    }

    public Client connect(User user, String virtualHost, Runnable abort, long nowMillis) {
        Host host = hosts.find(virtualHost);
        if (host == null) {
            throw new BrokerException(ReplyCode.NOT_ALLOWED, "vhost " + virtualHost + " not found");
        }
        BrokerClient client =
                new BrokerClient(this, queues.in(host), user, abort, persistence, lifecycle, scheduler, nowMillis);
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

    /** Tells whether no client has an operation under way. */
    public boolean areIdle() {
        return all.stream().allMatch(client -> client.operations.isIdle());
    }

    public void finishOperations() {
        all.forEach(client -> client.operations.finish());
    }

    public void closeAll() {
        List.copyOf(all).forEach(BrokerClient::close);
        run(TimeSlice.unlimited());
        finishOperations();
    }

    BrokerSession openSession(BrokerClient client, SessionListener listener) {
        return sessions.open(client, listener);
    }

    Watch watch(BrokerClient client, String exchange, String pattern) {
        return new ExchangeWatch(client, watchers, exchange, pattern);
    }

    /** Deletes the auto-delete exchanges that a client's last step has left unused. */
    void removeUnusedExchanges() {
        hosts.applyDeletions();
    }

    void resumeSoon(BrokerClient client) {
        resumed.add(client);
        task.wake();
    }

    void closeSoon(BrokerClient client) {
        closing.add(client);
        task.wake();
    }

    /** Gives the consumers of sockets that have room again their turns, and takes back what closed connections held. */
    private boolean run(TimeSlice slice) {
        for (BrokerClient client = resumed.poll(); client != null; client = resumed.poll()) {
            if (client.isWritable()) {
                client.unwritable.release();
            }
        }
        while (!closing.isEmpty() && slice.take(CLOSING_STEPS)) {
            BrokerClient client = closing.remove();
            watchers.removeAllOf(client);
            client.finishClosing(() -> all.remove(client));
        }
        return !closing.isEmpty();
    }
}
