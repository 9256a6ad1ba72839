package io.turnout.broker.internal.model;

import static io.turnout.broker.spi.ReplyCode.NOT_FOUND;

import io.turnout.broker.internal.loop.Quotas;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.spi.BrokerException;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Slice;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.spi.EventView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The broker's side of one virtual host: the exchanges and bindings that clients have used. */
public final class Host {

    public final VirtualHost inEngine;
    public final String name;
    public final Exchange nameless;
    public final Removals removals;

    private final Hosts hosts;
    private final Persistence persistence;
    private final Quotas quotas;
    private final Map<Name, ExchangeEntry> exchanges = new HashMap<>();
    private final Name probe = Name.probe();
    private long bindingsMade;

    Host(VirtualHost inEngine, Hosts hosts, Persistence persistence, Quotas quotas) {
        this.hosts = hosts;
        removals = hosts.removals;
        this.persistence = persistence;
        this.quotas = quotas;
        this.inEngine = inEngine;
        name = inEngine.name();
        nameless = inEngine.exchange("");
    }

    public String describe(String kind, String resource) {
        return kind + " '" + resource + "' in vhost '" + name + "'";
    }

    /** Returns the exchange of this name, even if it was the application that declared it. */
    public @Nullable ExchangeEntry findExchange(Slice exchange) {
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

    public ExchangeEntry requireExchange(Slice exchange) {
        ExchangeEntry entry = findExchange(exchange);
        if (entry == null) {
            throw new BrokerException(NOT_FOUND, "no " + describe(Names.EXCHANGE, exchange.toString()));
        }
        return entry;
    }

    /** Makes an exchange that a client has declared, if the limit allows. */
    public ExchangeEntry declareExchange(String exchange, ExchangeType type, ExchangeEntry.Settings settings) {
        quotas.exchanges().checkRoomFor(HeapSizes.ofExchange(exchange, settings.alternate()));
        ExchangeEntry entry = addExchange(exchange, type, settings);
        entry.routeToAlternate();
        persistence.beginHistory(entry.exchange, settings.durable());
        return entry;
    }

    /** Returns a test of whether an event with an exchange's names is its own, and not an earlier one's. */
    Predicate<EventView> historyOf(ExchangeEntry exchange) {
        return persistence.historyOf(exchange.exchange);
    }

    public ExchangeEntry addExchange(String exchange, ExchangeType type, ExchangeEntry.Settings settings) {
        Exchange declared = inEngine.declareExchange(exchange, type);
        if (!settings.embedded()) {
            quotas.exchanges().add(HeapSizes.ofExchange(exchange, settings.alternate()));
        }
        return remember(declared, settings);
    }

    public void delete(ExchangeEntry entry) {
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

    /** Removes a queue or an exchange from the journal, and then, perhaps in slices, its bindings. */
    public void remove(Resource resource) {
        undefine(resource);
        removals.add(resource::dismantle);
    }

    /** Has a restart forget a queue or an exchange and the bindings that lead to it. */
    public void makeTransient(Resource resource) {
        undefine(resource);
        resource.copyOfIncoming().forEach(this::undefine);
    }

    /** Records a durable exchange, unless that has been done. */
    public void define(ExchangeEntry exchange) {
        if (exchange.definitionId == 0) {
            exchange.definitionId = persistence.define(DefinitionTables.of(exchange));
        }
    }

    public void define(BindingEntry binding) {
        // The application may declare its own exchange later than the broker starts, or not at all.
        define(binding.source);
        if (binding.destination instanceof ExchangeEntry exchange) {
            define(exchange);
        }
        binding.definitionId = persistence.define(DefinitionTables.of(binding));
    }

    /** Returns how many bindings have been made here, removed ones included. */
    public long bindingsMade() {
        return bindingsMade;
    }

    /** Refuses a binding that is new and would pass the limit. */
    public void checkRoomFor(ExchangeEntry source, Resource destination, String pattern, Map<String, ?> arguments) {
        int heapBytes = HeapSizes.ofBinding(source, destination, pattern, arguments);
        if (!quotas.bindings().hasRoomFor(heapBytes)
                && !destination.incoming().containsKey(new BindingEntry(source, destination, pattern, arguments))) {
            quotas.bindings().checkRoomFor(heapBytes);
        }
    }

    /** Makes a binding and returns it, or returns null if it exists. */
    public @Nullable BindingEntry bind(
            ExchangeEntry source, Resource destination, String pattern, Map<String, ?> arguments) {
        BindingEntry binding = new BindingEntry(source, destination, pattern, arguments);
        if (destination.incoming().containsKey(binding)) {
            return null;
        }
        binding.route(arguments); // first, since the engine may refuse it
        return add(binding, arguments);
    }

    /** As {@link #bind}, but it has no effect until {@link BindingEntry#route}. */
    public @Nullable BindingEntry addBinding(
            ExchangeEntry source, Resource destination, String pattern, Map<String, ?> arguments) {
        BindingEntry binding = new BindingEntry(source, destination, pattern, arguments);
        return destination.incoming().containsKey(binding) ? null : add(binding, arguments);
    }

    private BindingEntry add(BindingEntry binding, Map<String, ?> arguments) {
        binding.destination.incoming().put(binding, binding);
        binding.ordinal = bindingsMade++;
        binding.source.outgoing.add(binding);
        binding.heapBytes = HeapSizes.ofBinding(binding.source, binding.destination, binding.pattern, arguments);
        quotas.bindings().add(binding.heapBytes);
        return binding;
    }

    /** Removes the binding that equals this one, if there is one. */
    public void unbind(BindingEntry like) {
        BindingEntry binding = like.destination.incoming().remove(like);
        if (binding == null) {
            return;
        }
        if (binding.inEngine != null) {
            binding.inEngine.close();
        }
        undefine(binding);
        ExchangeEntry source = binding.source;
        source.outgoing.remove(binding);
        quotas.bindings().remove(binding.heapBytes);
        if (source.settings.autoDelete() && source.outgoing.isEmpty()) {
            hosts.deleteIfUnused(source);
        }
    }

    private ExchangeEntry remember(Exchange exchange, ExchangeEntry.Settings settings) {
        ExchangeEntry entry = new ExchangeEntry(this, exchange, settings);
        exchanges.put(entry.key, entry);
        return entry;
    }

    /** Drops what the broker knows of an exchange, and the bindings that clients made to and from it. */
    public void forget(ExchangeEntry entry) {
        if (exchanges.remove(entry.key, entry)) {
            if (!entry.settings.embedded()) {
                quotas.exchanges().remove(HeapSizes.ofExchange(entry.name, entry.settings.alternate()));
            }
            remove(entry);
        }
    }

    private void undefine(Resource resource) {
        persistence.undefine(resource.definitionId);
        resource.definitionId = 0;
    }

    private void undefine(BindingEntry binding) {
        persistence.undefine(binding.definitionId);
        binding.definitionId = 0;
    }
}
