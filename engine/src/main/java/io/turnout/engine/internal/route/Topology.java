package io.turnout.engine.internal.route;

import io.turnout.engine.Binding;
import io.turnout.engine.Exchange;
import io.turnout.engine.VirtualHost;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * An engine's virtual hosts and targets. Every change to routing holds this monitor and then advances the version;
 * routing itself takes no lock.
 *
 * <p>A publisher may stall for any time between finding a target's id and publishing, so no wait makes an id safe to
 * reuse. Instead an event carries the version that it was routed under, and a target born later ignores it.
 */
public final class Topology {
    private final Map<String, Namespace> virtualHosts = new ConcurrentHashMap<>();
    private final List<Consumer<Exchange>> deletionListeners = new CopyOnWriteArrayList<>();
    private final IntArrayList freeIds = new IntArrayList();
    private int highestId;
    private volatile @Nullable Target[] targets = new Target[64];
    private final AtomicLong version = new AtomicLong();
    private int exchangesMade;

    public synchronized VirtualHost declareVirtualHost(String name) {
        return virtualHosts.computeIfAbsent(Namespace.checkName("virtual host", name), key -> new Namespace(this, key));
    }

    public @Nullable VirtualHost findVirtualHost(String name) {
        return virtualHosts.get(name);
    }

    public List<VirtualHost> virtualHosts() {
        return List.copyOf(virtualHosts.values());
    }

    public void onExchangeDeleted(Consumer<Exchange> listener) {
        deletionListeners.add(listener);
    }

    /** Returns the exchange as one of this engine's, or refuses it. */
    public ExchangeNode own(Exchange exchange) {
        if (exchange instanceof ExchangeNode node && node.topology == this) {
            return node;
        }
        throw new IllegalArgumentException("exchange '" + exchange.name() + "' belongs to another engine");
    }

    /** Returns the exchange through which replies travel. */
    public ExchangeNode namelessExchange(String virtualHost) {
        Namespace namespace = virtualHosts.get(virtualHost);
        if (namespace == null) {
            throw new IllegalStateException("there is no virtual host '" + virtualHost + "'");
        }
        return own(namespace.exchange(""));
    }

    /** Returns what a binding of this engine leads to: a destination's attachment, or an exchange. */
    public Object attachmentOf(Binding binding) {
        return ((Rule) binding).destination.attachment;
    }

    public long version() {
        return version.get();
    }

    /**
     * Returns the version, for comparing with one that a result was cached under. It orders no later read, and so need
     * not wait for this thread's last event to leave the core.
     */
    long peekVersion() {
        return version.getOpaque();
    }

    int nextExchangeId() {
        return ++exchangesMade;
    }

    /** Returns the target that the id meant to an event routed under that version, if it is still there. */
    @Nullable
    Target target(int id, long routingVersion) {
        Target target = targets[id];
        return target != null && target.bornAt <= routingVersion ? target : null;
    }

    synchronized Target newTarget(
            String name, @Nullable RoutedReader reader, Object attachment, boolean mustBeRecorded) {
        int id = freeIds.isEmpty() ? ++highestId : freeIds.removeAt(freeIds.size() - 1);
        Target target = new Target(this, id, version() + 1, name, reader, attachment, mustBeRecorded);
        @Nullable Target[] table = id < targets.length ? targets : Arrays.copyOf(targets, 2 * id);
        table[id] = target;
        targets = table;
        changed();
        return target;
    }

    void free(Target target) {
        targets[target.id] = null;
        freeIds.addInt(target.id);
        changed();
    }

    void changed() {
        version.incrementAndGet();
    }

    void remove(Namespace virtualHost) {
        virtualHosts.remove(virtualHost.name(), virtualHost);
    }

    void announceDeleted(Exchange exchange) {
        deletionListeners.forEach(listener -> listener.accept(exchange));
    }
}
