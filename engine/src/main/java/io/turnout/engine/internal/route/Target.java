package io.turnout.engine.internal.route;

import io.turnout.engine.Binding;
import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.Destination;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What bindings lead to: a reader's destination, or an exchange. Events name it by its id. */
final class Target implements Destination {
    final int id;
    /** The first routing version in which the id means this target. */
    final long bornAt;

    final String name;
    /** Null for an exchange, which is then the attachment. */
    final @Nullable RoutedReader reader;

    final Object attachment;
    final boolean mustBeRecorded;
    /** The reader's note of the last event of its batch that comes here. */
    long lastIndexInBatch = -1;

    private final Topology topology;
    private final List<Rule> rules = new ArrayList<>(1);
    private boolean closed;

    Target(
            Topology topology,
            int id,
            long bornAt,
            String name,
            @Nullable RoutedReader reader,
            Object attachment,
            boolean mustBeRecorded) {
        this.topology = topology;
        this.id = id;
        this.bornAt = bornAt;
        this.name = name;
        this.reader = reader;
        this.attachment = attachment;
        this.mustBeRecorded = mustBeRecorded;
    }

    /** Returns the id as a trie holds it. */
    int signedId() {
        return reader == null ? -id : id;
    }

    @Nullable
    ExchangeNode exchange() {
        return reader == null ? (ExchangeNode) attachment : null;
    }

    @Override
    public Binding bind(Exchange source, String pattern, Map<String, ?> arguments) {
        ExchangeNode exchange = topology.own(source);
        Rule rule = new Rule(exchange, this, pattern, arguments);
        synchronized (topology) {
            if (closed) {
                throw new IllegalStateException("'" + name + "' was closed or deleted");
            }
            exchange.add(rule);
            rule.destinationIndex = rules.size();
            rules.add(rule);
        }
        return rule;
    }

    @Override
    public boolean isReachedBy(Exchange source, Slice key, Slice properties) {
        return Objects.requireNonNull(reader).router().reaches(this, topology.own(source), key, properties);
    }

    @Override
    public void close() {
        synchronized (topology) {
            if (closed) {
                return;
            }
            closed = true;
            unbind();
            topology.free(this);
        }
    }

    void unbind() {
        synchronized (topology) {
            while (!rules.isEmpty()) {
                rules.get(rules.size() - 1).close();
            }
        }
    }

    void forget(Rule rule) {
        Rule last = rules.remove(rules.size() - 1);
        if (rule.destinationIndex < rules.size()) {
            rules.set(rule.destinationIndex, last);
            last.destinationIndex = rule.destinationIndex;
        }
        rule.destinationIndex = -1;
    }
}
