package io.turnout.engine.internal.route;

import io.turnout.engine.Binding;
import io.turnout.engine.DestinationKind;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.match.Trie;
import io.turnout.engine.internal.ring.Origin;
import io.turnout.engine.properties.FieldTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An exchange and its bindings. Direct and fanout exchanges are tries too: of whole keys, and of {@code #}. */
public final class ExchangeNode implements Exchange {
    final Topology topology;
    final Trie<Rule> trie = new Trie<>();
    final HeaderRules headerRules = new HeaderRules();
    /** What other exchanges' bindings lead to. */
    final Target target;

    private final int id;
    private final Namespace virtualHost;
    private final Origin origin;
    private final ExchangeType type;
    private volatile @Nullable String alternateName;
    private int bindingCount;
    private int queueBindingCount;

    ExchangeNode(Topology topology, Namespace virtualHost, String name, ExchangeType type) {
        this.topology = topology;
        this.virtualHost = virtualHost;
        this.type = type;
        origin = new Origin(virtualHost.name(), name);
        target = topology.newTarget(name, null, this, false);
        id = topology.nextExchangeId();
    }

    public Origin origin() {
        return origin;
    }

    /** Returns a number that no other exchange of this engine has had. */
    public int id() {
        return id;
    }

    public long topologyVersion() {
        return topology.peekVersion();
    }

    @Override
    public String name() {
        return origin.exchange();
    }

    @Override
    public ExchangeType type() {
        return type;
    }

    @Override
    public VirtualHost virtualHost() {
        return virtualHost;
    }

    @Override
    public Binding bind(Exchange destination, String pattern, Map<String, ?> arguments) {
        ExchangeNode next = topology.own(destination);
        if (!next.virtualHost.equals(virtualHost)) {
            throw new IllegalArgumentException("exchange '" + next.name() + "' is in another virtual host");
        }
        return next.target.bind(this, pattern, arguments);
    }

    @Override
    public void setAlternate(@Nullable String exchangeName) {
        synchronized (topology) {
            alternateName = exchangeName;
            topology.changed();
        }
    }

    @Override
    public List<Binding> explain(String key, Map<String, ?> headers) {
        PaddedKey paddedKey = new PaddedKey().set(key);
        FieldTable table = FieldTable.of(headers);
        List<Binding> followed = new ArrayList<>();
        List<ExchangeNode> reached = new ArrayList<>(List.of(this));
        synchronized (topology) {
            for (int i = 0; i < reached.size(); i++) {
                ExchangeNode exchange = reached.get(i);
                List<Rule> rules = exchange.trie.entriesMatching(paddedKey);
                rules.addAll(exchange.headerRules.rulesMatching(table));
                followed.addAll(rules);
                for (Rule rule : rules) {
                    addOnce(reached, rule.destination.exchange());
                }
                addOnce(reached, rules.isEmpty() ? exchange.alternate() : null);
            }
        }
        return followed;
    }

    @Override
    public List<Binding> bindings() {
        synchronized (topology) {
            return Collections.unmodifiableList(type == ExchangeType.HEADERS ? headerRules.rules() : trie.entries());
        }
    }

    @Override
    public boolean hasBindings() {
        synchronized (topology) {
            return bindingCount > 0;
        }
    }

    @Override
    public void delete() {
        synchronized (topology) {
            if (isDeleted()) {
                return;
            }
            virtualHost.remove(this);
            origin.markDeleted();
            // A broker closes its queues' bindings itself, a few at a time, so that it can go on serving its clients.
            if (queueBindingCount < bindingCount) {
                bindings().stream().filter(rule -> !leadsToQueue(rule)).forEach(Binding::close);
            }
            trie.clear();
            headerRules.clear();
            bindingCount = 0;
            target.close();
            topology.announceDeleted(this);
        }
    }

    @Override
    public boolean isDeleted() {
        return origin.isDeleted();
    }

    public void checkNotDeleted() {
        if (isDeleted()) {
            throw new IllegalStateException("exchange '" + name() + "' was deleted");
        }
    }

    @Override
    public String toString() {
        return name();
    }

    @Nullable
    ExchangeNode alternate() {
        String name = alternateName;
        return name == null ? null : virtualHost.findExchange(name);
    }

    void add(Rule rule) {
        checkNotDeleted();
        if (type == ExchangeType.HEADERS) {
            headerRules.add(rule);
        } else {
            trie.add(rule);
        }
        bindingCount++;
        queueBindingCount += leadsToQueue(rule) ? 1 : 0;
        topology.changed();
    }

    void remove(Rule rule) {
        if (isDeleted()) {
            return;
        }
        if (type == ExchangeType.HEADERS) {
            headerRules.remove(rule);
        } else {
            trie.remove(rule);
        }
        bindingCount--;
        queueBindingCount -= leadsToQueue(rule) ? 1 : 0;
        topology.changed();
    }

    private static boolean leadsToQueue(Binding binding) {
        return binding.destinationKind() == DestinationKind.QUEUE;
    }

    private static void addOnce(List<ExchangeNode> exchanges, @Nullable ExchangeNode exchange) {
        if (exchange != null && !exchanges.contains(exchange)) {
            exchanges.add(exchange);
        }
    }
}
