package io.turnout.broker.internal;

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
    private final BrokerCore core;

    Inspector(BrokerCore core) {
        this.core = core;
    }

    @Override
    public Totals totals() {
        List<Queue> queues = core.hosts.allQueues();
        List<BrokerClient> clients = connected().toList();
        return new Totals(
                core.tally.counts(),
                core.unroutable,
                core.refused,
                core.droppedDeadLetters,
                queues.stream().mapToLong(queue -> queue.contents.readyCount()).sum(),
                queues.stream().mapToLong(queue -> queue.unacked).sum(),
                queues.stream().mapToLong(queue -> queue.deadLetters).sum(),
                queues.size(),
                queues.stream().mapToInt(queue -> queue.consumers.count()).sum(),
                clients.size(),
                clients.stream().mapToInt(client -> client.sessions.size()).sum(),
                (int) clients.stream().filter(client -> client.blocked).count(),
                core.storage.usedBytes(),
                core.memoryLimitBytes,
                core.shortage(),
                core.ledger.hasFailed());
    }

    @Override
    public @Nullable String shortage() {
        return core.shortage();
    }

    @Override
    public boolean hasJournalFailed() {
        return core.ledger.hasFailed();
    }

    @Override
    public List<ExchangeInfo> exchanges(String virtualHost) {
        return exchangesIn(virtualHost).map(Snapshots::of).toList();
    }

    @Override
    public List<QueueInfo> queues(String virtualHost) {
        return host(virtualHost)
                .flatMap(host -> host.queues().stream())
                .map(Snapshots::of)
                .toList();
    }

    @Override
    public @Nullable QueueInfo queue(String virtualHost, String name) {
        return host(virtualHost)
                .flatMap(host -> Stream.ofNullable(host.findQueue(Slice.of(name))))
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
        return core.hosts.allQueues().stream()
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
        core.catchUp();
    }

    @Override
    public long mark() {
        return core.ledger.unsyncedDefinitions();
    }

    @Override
    public boolean isSynced(long mark) {
        boolean synced = mark == RecordLog.NONE || core.ledger.isSynced(RecordLog.NONE, mark);
        if (!synced && core.ledger.hasFailed()) {
            throw new BrokerException(ReplyCode.INTERNAL_ERROR, "the journal has failed, so this was not saved");
        }
        return synced;
    }

    /** What a client did before it asked, over another connection, is in the answer. */
    private Stream<Host> host(String name) {
        core.catchUp();
        return Stream.ofNullable(core.hosts.find(name));
    }

    private Stream<ExchangeEntry> exchangesIn(String virtualHost) {
        return host(virtualHost)
                .flatMap(host -> host.inEngine.exchanges().stream()
                        .map(exchange -> host.findExchange(Slice.of(exchange.name()))))
                .filter(Objects::nonNull);
    }

    private Stream<BrokerClient> connected() {
        return core.clients.stream().filter(client -> client.peer != null);
    }
}
