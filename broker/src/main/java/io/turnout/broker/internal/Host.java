package io.turnout.broker.internal;

import static io.turnout.broker.spi.ReplyCode.NOT_FOUND;

import io.turnout.broker.spi.BrokerException;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Slice;
import io.turnout.engine.VirtualHost;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The broker's side of one virtual host: its queues, and the exchanges and bindings that clients have used. */
final class Host {
    final BrokerCore core;
    final VirtualHost inEngine;
    final String name;
    final Exchange nameless;

    /** The consumers that take from every queue whose name suits them. */
    final List<QueueConsumer> matchingConsumers = new ArrayList<>();

    private final Map<Name, Queue> queues = new LinkedHashMap<>();
    private final Map<Name, ExchangeEntry> exchanges = new HashMap<>();
    private final Name probe = Name.probe();

    Host(BrokerCore core, VirtualHost inEngine) {
        this.core = core;
        this.inEngine = inEngine;
        name = inEngine.name();
        nameless = inEngine.exchange("");
    }

    String describe(String kind, String resource) {
        return kind + " '" + resource + "' in vhost '" + name + "'";
    }

    Collection<Queue> queues() {
        return queues.values();
    }

    @Nullable
    Queue findQueue(Slice queue) {
        return queues.get(probe.wrap(queue));
    }

    /** Returns the exchange of this name, even if it was the application that declared it. */
    @Nullable
    ExchangeEntry findExchange(Slice exchange) {
        ExchangeEntry entry = exchanges.get(probe.wrap(exchange));
        if (entry != null && !entry.exchange.isDeleted()) {
            return entry;
        }
        if (entry != null) {
            forget(entry);
        }
        Exchange embedded = inEngine.findExchange(exchange.toString());
        return embedded == null || !exchange.contentEquals(embedded.name())
                ? null
                : remember(embedded, ExchangeEntry.Settings.EMBEDDED);
    }

    ExchangeEntry requireExchange(Slice exchange) {
        ExchangeEntry entry = findExchange(exchange);
        if (entry == null) {
            throw new BrokerException(NOT_FOUND, "no " + describe(Names.EXCHANGE, exchange.toString()));
        }
        return entry;
    }

    ExchangeEntry addExchange(String exchange, ExchangeType type, ExchangeEntry.Settings settings) {
        Exchange declared = inEngine.declareExchange(exchange, type);
        if (settings.alternate() != null) {
            declared.setAlternate(settings.alternate());
        }
        core.exchangeQuota.add();
        return remember(declared, settings);
    }

    void delete(ExchangeEntry entry) {
        entry.exchange.delete();
        forget(entry);
    }

    /** Catches up with an exchange that is gone from the engine, whoever deleted it. */
    void onDeleted(Exchange exchange) {
        ExchangeEntry entry = exchanges.get(Name.of(exchange.name()));
        if (entry != null && entry.exchange.isDeleted()) {
            forget(entry);
        }
    }

    void forgetExchanges() {
        List.copyOf(exchanges.values()).forEach(this::forget);
    }

    void add(Queue queue) {
        queues.put(queue.key, queue);
        core.queueQuota.add();
        for (QueueConsumer consumer : matchingConsumers) {
            consumer.offer(queue);
        }
    }

    void remove(Queue queue) {
        queues.remove(queue.key);
        core.queueQuota.remove();
        core.ledger.forget(queue);
        queue.copyOfIncoming().forEach(this::unbind);
    }

    /** Makes a binding and returns it, or returns null if it exists. */
    @Nullable
    BindingEntry bind(ExchangeEntry source, Resource destination, String pattern, Map<String, ?> arguments) {
        BindingEntry binding = new BindingEntry(source, destination, pattern, arguments);
        if (destination.incoming().containsKey(binding)) {
            return null;
        }
        binding.inEngine = destination.bindTo(source.exchange, pattern, arguments);
        destination.incoming().put(binding, binding);
        source.outgoing.add(binding);
        core.bindingQuota.add();
        return binding;
    }

    /** Removes the binding that equals this one, if there is one. */
    void unbind(BindingEntry like) {
        BindingEntry binding = like.destination.incoming().remove(like);
        if (binding == null) {
            return;
        }
        Objects.requireNonNull(binding.inEngine).close();
        core.ledger.forget(binding);
        ExchangeEntry source = binding.source;
        source.outgoing.remove(binding);
        core.bindingQuota.remove();
        if (source.settings.autoDelete() && source.outgoing.isEmpty()) {
            core.hosts.deleteIfUnused(source);
        }
    }

    private ExchangeEntry remember(Exchange exchange, ExchangeEntry.Settings settings) {
        ExchangeEntry entry = new ExchangeEntry(this, exchange, settings);
        exchanges.put(entry.key, entry);
        return entry;
    }

    private void forget(ExchangeEntry entry) {
        if (exchanges.remove(entry.key, entry)) {
            if (!entry.settings.embedded()) {
                core.exchangeQuota.remove();
            }
            core.ledger.forget(entry);
            List.copyOf(entry.outgoing).forEach(this::unbind);
            entry.copyOfIncoming().forEach(this::unbind);
        }
    }
}
