package io.turnout.broker.assembly;

import io.turnout.broker.internal.model.BindingEntry;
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
import io.turnout.broker.spi.Scan;
import io.turnout.broker.spi.Totals;
import io.turnout.engine.Slice;
import io.turnout.journal.spi.RecordLog;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the operator's questions, and carries out what no client can. */
final class Inspector implements Administration {
    /** The mark while a long deletion has records yet to write. */
    private static final long AFTER_REMOVALS = Long.MAX_VALUE;

    private final Hosts hosts;
    private final Queues queues;
    private final Clients clients;
    private final Storage storage;
    private final Persistence persistence;
    private final Counters counters;

    Inspector(
            Hosts hosts, Queues queues, Clients clients, Storage storage, Persistence persistence, Counters counters) {
        this.hosts = hosts;
        this.queues = queues;
        this.clients = clients;
        this.storage = storage;
        this.persistence = persistence;
        this.counters = counters;
    }

    @Override
    public Scan<Totals> sumTotals() {
        return new TotalsScan();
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
    public Scan<ExchangeInfo> exchanges(String virtualHost) {
        return exchangesIn(virtualHost).map(Snapshots::of);
    }

    @Override
    public @Nullable ExchangeInfo exchange(String virtualHost, String name) {
        return host(virtualHost)
                .map(host -> host.findExchange(Slice.of(name)))
                .map(Snapshots::of)
                .orElse(null);
    }

    @Override
    public Scan<QueueInfo> queues(String virtualHost) {
        return queuesIn(virtualHost).map(Snapshots::of);
    }

    @Override
    public @Nullable QueueInfo queue(String virtualHost, String name) {
        return findQueue(virtualHost, name).map(Snapshots::of).orElse(null);
    }

    @Override
    public Scan<BindingInfo> bindings(String virtualHost) {
        return bindingsIn(virtualHost).map(Snapshots::of);
    }

    @Override
    public Supplier<Scan<BindingInfo>> presentBindings(String virtualHost) {
        long made = host(virtualHost).map(Host::bindingsMade).orElse(0L);
        return () -> bindingsIn(virtualHost)
                .filter(binding ->
                        binding.ordinal < made && !(binding.destination instanceof Queue queue && queue.owner != null))
                .map(Snapshots::of);
    }

    @Override
    public Scan<ConnectionInfo> connections() {
        return connected().map(Snapshots::of);
    }

    @Override
    public Scan<ChannelInfo> channels() {
        return connected()
                .flatMap(client -> Scan.of(List.copyOf(client.sessions)))
                .map(Snapshots::of);
    }

    @Override
    public Scan<ConsumerInfo> consumers(String virtualHost) {
        return queuesIn(virtualHost).flatMap(Inspector::consumersOf);
    }

    @Override
    public Scan<ConsumerInfo> consumers(String virtualHost, String queue) {
        return scan(findQueue(virtualHost, queue)).flatMap(Inspector::consumersOf);
    }

    @Override
    public void closeConnections(Set<String> names, String reason) {
        connected().filter(client -> names.contains(client.name())).toList().forEach(client -> client.evict(reason));
    }

    @Override
    public void deleteVirtualHost(String name) {
        host(name).ifPresent(host -> host.inEngine.delete());
        hosts.applyDeletions();
    }

    @Override
    public boolean isDeleting() {
        return !hosts.removals.isIdle();
    }

    @Override
    public long mark() {
        return isDeleting() ? AFTER_REMOVALS : persistence.unsyncedDefinitions();
    }

    @Override
    public boolean isSynced(long mark) {
        if (mark == AFTER_REMOVALS) {
            return !isDeleting() && isSynced(mark());
        }
        boolean synced = mark == RecordLog.NONE || persistence.isSynced(RecordLog.NONE, mark);
        if (!synced && persistence.hasFailed()) {
            throw new BrokerException(ReplyCode.INTERNAL_ERROR, "the journal has failed, so this was not saved");
        }
        return synced;
    }

    private Optional<Host> host(String name) {
        return Optional.ofNullable(hosts.find(name));
    }

    private Optional<Queue> findQueue(String virtualHost, String name) {
        return host(virtualHost).map(host -> queues.in(host).find(Slice.of(name)));
    }

    private Scan<Queue> queuesIn(String virtualHost) {
        return Scan.of(host(virtualHost).map(host -> queues.in(host).all()).orElse(List.of()));
    }

    private Scan<ExchangeEntry> exchangesIn(String virtualHost) {
        return scan(host(virtualHost))
                .flatMap(host -> Scan.of(host.inEngine.exchanges())
                        .flatMap(exchange -> scan(Optional.ofNullable(host.findExchange(Slice.of(exchange.name()))))));
    }

    private Scan<BindingEntry> bindingsIn(String virtualHost) {
        return exchangesIn(virtualHost).flatMap(exchange -> Scan.of(exchange.outgoing));
    }

    private Scan<BrokerClient> connected() {
        return Scan.of(clients.all()).filter(client -> client.peer != null);
    }

    private static Scan<ConsumerInfo> consumersOf(Queue queue) {
        return Scan.of(List.copyOf(queue.consumers.links)).map(Snapshots::of);
    }

    private static <T> Scan<T> scan(Optional<T> item) {
        return Scan.of(item.map(List::of).orElse(List.of()));
    }

    private final class TotalsScan implements Scan<Totals> {
        private final Scan<Queue> allQueues = Scan.of(hosts.names()).flatMap(Inspector.this::queuesIn);
        private final Scan<BrokerClient> allClients = connected();
        private long ready;
        private long unacked;
        private long deadLetters;
        private int queueCount;
        private int consumers;
        private int connections;
        private int channels;
        private int blocked;
        private boolean given;

        @Override
        public boolean advance(Consumer<? super Totals> sink) {
            if (given) {
                return false;
            }
            if (!allQueues.advance(this::add) && !allClients.advance(this::add)) {
                given = true;
                sink.accept(new Totals(
                        counters.messages.counts(),
                        counters.unroutable,
                        counters.refused,
                        counters.droppedDeadLetters,
                        ready,
                        unacked,
                        deadLetters,
                        queueCount,
                        consumers,
                        connections,
                        channels,
                        blocked,
                        storage.usedBytes(),
                        storage.limitBytes(),
                        shortage(),
                        persistence.hasFailed()));
            }
            return true;
        }

        private void add(Queue queue) {
            ready += queue.contents.readyCount();
            unacked += queue.unacked;
            deadLetters += queue.heldLetters;
            consumers += queue.consumers.count();
            queueCount++;
        }

        private void add(BrokerClient client) {
            channels += client.sessions.size();
            blocked += client.blocked ? 1 : 0;
            connections++;
        }
    }
}
