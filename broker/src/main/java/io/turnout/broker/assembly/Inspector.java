package io.turnout.broker.assembly;

import io.turnout.broker.internal.loop.Turn;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.model.Host;
import io.turnout.broker.internal.model.Hosts;
import io.turnout.broker.internal.queue.Counters;
import io.turnout.broker.internal.queue.Queue;
import io.turnout.broker.internal.queue.Queues;
import io.turnout.broker.internal.session.BrokerClient;
import io.turnout.broker.internal.session.Clients;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.internal.store.Storage;
import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.BindingInfo;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.ChannelInfo;
import io.turnout.broker.spi.ConnectionInfo;
import io.turnout.broker.spi.ConsumerInfo;
import io.turnout.broker.spi.ExchangeInfo;
import io.turnout.broker.spi.QueueInfo;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.broker.spi.Totals;
import io.turnout.engine.Slice;
import io.turnout.journal.spi.RecordLog;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers the operator's questions, and carries out what no client can. */
final class Inspector implements Administration {
    private final Hosts hosts;
    private final Queues queues;
    private final Clients clients;
    private final Storage storage;
    private final Persistence persistence;
    private final Counters counters;
    private final Turn turn;

    Inspector(
            Hosts hosts,
            Queues queues,
            Clients clients,
            Storage storage,
            Persistence persistence,
            Counters counters,
            Turn turn) {
        this.hosts = hosts;
        this.queues = queues;
        this.clients = clients;
        this.storage = storage;
        this.persistence = persistence;
        this.counters = counters;
        this.turn = turn;
    }

    @Override
    public Totals totals() {
        List<Queue> all = queues.all();
        List<BrokerClient> open = connected().toList();
        return new Totals(
                counters.messages.counts(),
                counters.unroutable,
                counters.refused,
                counters.droppedDeadLetters,
                all.stream().mapToLong(queue -> queue.contents.readyCount()).sum(),
                all.stream().mapToLong(queue -> queue.unacked).sum(),
                all.stream().mapToLong(queue -> queue.heldLetters).sum(),
                all.size(),
                all.stream().mapToInt(queue -> queue.consumers.count()).sum(),
                open.size(),
                open.stream().mapToInt(client -> client.sessions.size()).sum(),
                (int) open.stream().filter(client -> client.blocked).count(),
                storage.usedBytes(),
                storage.limitBytes(),
                shortage(),
                persistence.hasFailed());
    }

    @Override
    public @Nullable String shortage() {
        return storage.isMemoryShort() ? "low on memory" : persistence.shortage();
    }

    @Override
    public boolean hasJournalFailed() {
        return persistence.hasFailed();
    }

    @Override
    public List<ExchangeInfo> exchanges(String virtualHost) {
        return exchangesIn(virtualHost).map(Snapshots::of).toList();
    }

    @Override
    public List<QueueInfo> queues(String virtualHost) {
        return host(virtualHost)
                .flatMap(host -> queues.in(host).all().stream())
                .map(Snapshots::of)
                .toList();
    }

    @Override
    public @Nullable QueueInfo queue(String virtualHost, String name) {
        return host(virtualHost)
                .flatMap(host -> Stream.ofNullable(queues.in(host).find(Slice.of(name))))
                .map(Snapshots::of)
                .findAny()
                .orElse(null);
    }

    @Override
    public List<BindingInfo> bindings(String virtualHost) {
        return exchangesIn(virtualHost)
                .flatMap(exchange -> exchange.outgoing.stream())
                .map(Snapshots::of)
                .toList();
    }

    @Override
    public List<ConnectionInfo> connections() {
        return connected().map(Snapshots::of).toList();
    }

    @Override
    public List<ChannelInfo> channels() {
        return connected()
                .flatMap(client -> client.sessions.stream())
                .map(Snapshots::of)
                .toList();
    }

    @Override
    public List<ConsumerInfo> consumers() {
        return queues.all().stream()
                .flatMap(queue -> queue.consumers.links.stream())
                .map(Snapshots::of)
                .toList();
    }

    @Override
    public void closeConnections(Set<String> names, String reason) {
        connected().filter(client -> names.contains(client.name())).toList().forEach(client -> client.evict(reason));
    }

    @Override
    public void deleteVirtualHost(String name) {
        host(name).forEach(host -> host.inEngine.delete());
        turn.catchUp();
    }

    @Override
    public long mark() {
        return persistence.unsyncedDefinitions();
    }

    @Override
    public boolean isSynced(long mark) {
        boolean synced = mark == RecordLog.NONE || persistence.isSynced(RecordLog.NONE, mark);
        if (!synced && persistence.hasFailed()) {
            throw new BrokerException(ReplyCode.INTERNAL_ERROR, "the journal has failed, so this was not saved");
        }
        return synced;
    }

    /** What a client did before it asked, over another connection, is in the answer. */
    private Stream<Host> host(String name) {
        turn.catchUp();
        return Stream.ofNullable(hosts.find(name));
    }

    private Stream<ExchangeEntry> exchangesIn(String virtualHost) {
        return host(virtualHost)
                .flatMap(host -> host.inEngine.exchanges().stream()
                        .map(exchange -> host.findExchange(Slice.of(exchange.name()))))
                .filter(Objects::nonNull);
    }

    private Stream<BrokerClient> connected() {
        return clients.all().stream().filter(client -> client.peer != null);
    }
}
