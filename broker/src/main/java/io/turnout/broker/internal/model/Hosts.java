package io.turnout.broker.internal.model;

import io.turnout.broker.internal.loop.Lifecycle;
import io.turnout.broker.internal.loop.Quotas;
import io.turnout.broker.internal.loop.Scheduler;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.spi.EngineAccess;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The virtual hosts in use, kept in step with the engine, whose owner may delete things from any thread. */
public final class Hosts {

    public final Removals removals;

    private final Persistence persistence;
    private final Quotas quotas;
    private final Lifecycle lifecycle;
    private final Engine engine;
    private final Map<VirtualHost, Host> open = new LinkedHashMap<>();
    private final ConcurrentLinkedQueue<Exchange> deletions = new ConcurrentLinkedQueue<>();
    private final ArrayDeque<ExchangeEntry> unused = new ArrayDeque<>();
    private final List<Consumer<Host>> hostListeners = new ArrayList<>();
    private volatile boolean closed;

    public Hosts(
            Engine engine,
            EngineAccess access,
            Persistence persistence,
            Quotas quotas,
            Lifecycle lifecycle,
            Scheduler scheduler,
            Runnable wake) {
        removals = new Removals(scheduler, persistence);
        this.persistence = persistence;
        this.quotas = quotas;
        this.lifecycle = lifecycle;
        this.engine = engine;

        access.onExchangeDeleted(exchange -> {
            if (!closed) {
                deletions.add(exchange);
                wake.run();
            }
        });
    }

    public List<String> names() {
        return engine.virtualHosts().stream().map(VirtualHost::name).toList();
    }

    public @Nullable Host find(String name) {
        VirtualHost inEngine = engine.findVirtualHost(name);
        return inEngine == null ? null : of(inEngine);
    }

    public Host findOrCreate(String name) {
        return of(engine.virtualHost(name));
    }

    /** Has the listener told of each virtual host that is deleted, before its exchanges go. */
    public void onHostDeleted(Consumer<Host> listener) {
        hostListeners.add(listener);
    }

    /** Deletes an auto-delete exchange. One deletion can lead to another, so they wait in line and do not recurse. */
    void deleteIfUnused(ExchangeEntry exchange) {
        if (persistence.isWriter() && !lifecycle.isShuttingDown()) {
            unused.add(exchange);
        }
    }

    public boolean hasWork() {
        return !unused.isEmpty() || !deletions.isEmpty();
    }

    public void applyDeletions() {
        for (ExchangeEntry entry = unused.poll(); entry != null; entry = unused.poll()) {
            if (!entry.exchange.hasBindings() && !entry.exchange.isDeleted()) {
                entry.host.delete(entry);
            }
        }
        for (Exchange exchange = deletions.poll(); exchange != null; exchange = deletions.poll()) {
            onDeleted(exchange);
        }
    }

    public void close() {
        closed = true;

        open.clear();
    }

    private Host of(VirtualHost inEngine) {
        return open.computeIfAbsent(inEngine, key -> new Host(key, this, persistence, quotas));
    }

    private void onDeleted(Exchange exchange) {
        Host host = open.get(exchange.virtualHost());
        if (host == null) {
            return;
        }
        host.onDeleted(exchange);
        if (exchange.name().isEmpty()) { // which goes only with its virtual host
            hostListeners.forEach(listener -> listener.accept(host));

            host.forgetExchanges();
            open.remove(exchange.virtualHost());
        }
    }
}
