package io.turnout.broker.internal;

import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.spi.EngineAccess;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The virtual hosts in use, kept in step with the engine, whose owner may delete things from any thread. */
final class Hosts {
    /** Events of the exchange that are still on their way come after that sequence, and the journal marks them. */
    private record Deletion(Exchange exchange, long lastSequence) {}

    private final BrokerCore core;
    private final Engine engine;
    private final Map<VirtualHost, Host> open = new LinkedHashMap<>();
    private final ConcurrentLinkedQueue<Deletion> deletions = new ConcurrentLinkedQueue<>();
    private final ArrayDeque<ExchangeEntry> unused = new ArrayDeque<>();
    private volatile boolean closed;

    Hosts(BrokerCore core, Engine engine, Runnable wake) {
        this.core = core;
        this.engine = engine;
        EngineAccess access = (EngineAccess) engine;
        access.onExchangeDeleted(exchange -> {
            if (!closed) {
                deletions.add(new Deletion(exchange, access.lastSequence()));
                wake.run();
            }
        });
    }

    List<String> names() {
        return engine.virtualHosts().stream().map(VirtualHost::name).toList();
    }

    @Nullable
    Host find(String name) {
        VirtualHost inEngine = engine.findVirtualHost(name);
        return inEngine == null ? null : of(inEngine);
    }

    Host findOrCreate(String name) {
        return of(engine.virtualHost(name));
    }

    /** Returns every exchange of the engine, whether or not a client has used it. */
    List<Exchange> allExchanges() {
        return engine.virtualHosts().stream()
                .flatMap(host -> host.exchanges().stream())
                .toList();
    }

    List<Queue> allQueues() {
        return open.values().stream().flatMap(host -> host.queues().stream()).toList();
    }

    /** Deletes an auto-delete exchange. One deletion can lead to another, so they wait in line and do not recurse. */
    void deleteIfUnused(ExchangeEntry exchange) {
        if (!core.isShuttingDown()) {
            unused.add(exchange);
        }
    }

    boolean hasWork() {
        return !unused.isEmpty() || !deletions.isEmpty();
    }

    void catchUp() {
        for (ExchangeEntry entry = unused.poll(); entry != null; entry = unused.poll()) {
            if (!entry.exchange.hasBindings() && !entry.exchange.isDeleted()) {
                entry.host.delete(entry);
            }
        }
        for (Deletion deletion = deletions.poll(); deletion != null; deletion = deletions.poll()) {
            Exchange exchange = deletion.exchange();
            core.ledger.endHistory(exchange.virtualHost().name(), exchange.name(), deletion.lastSequence());
            onDeleted(exchange);
        }
    }

    void close() {
        closed = true;
        allQueues().forEach(Queue::leaveEngine);
        open.clear();
    }

    private Host of(VirtualHost inEngine) {
        return open.computeIfAbsent(inEngine, key -> new Host(core, key));
    }

    private void onDeleted(Exchange exchange) {
        Host host = open.get(exchange.virtualHost());
        if (host == null) {
            return;
        }
        host.onDeleted(exchange);
        if (exchange.name().isEmpty()) { // which goes only with its virtual host
            core.dropClientsOf(host);
            List.copyOf(host.queues()).forEach(Queue::delete);

            host.forgetExchanges();
            open.remove(exchange.virtualHost());
        }
    }
}
