package io.turnout.broker.assembly;

import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.internal.model.BindingEntry;
import io.turnout.broker.internal.model.DefinitionTables;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.model.Host;
import io.turnout.broker.internal.model.Hosts;
import io.turnout.broker.internal.model.Names;
import io.turnout.broker.internal.model.QueueSettings;
import io.turnout.broker.internal.model.Resource;
import io.turnout.broker.internal.queue.Queue;
import io.turnout.broker.internal.queue.Queues;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Definitions;
import io.turnout.broker.internal.store.EntryReader;
import io.turnout.broker.internal.store.JournalPersistence;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.internal.store.Storage;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.FieldTable;
import io.turnout.journal.spi.ExchangeHistories;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes and deletes exchanges, queues and bindings as their definitions come and go. The engine is shared with the
 * application, and the next record may undo this one, so what the application made is never deleted, and what it could
 * notice waits for the takeover.
 */
final class TopologyRecords implements Definitions.Listener {
    private static final System.Logger LOG = System.getLogger(TopologyRecords.class.getName());

    // Format 1 told an exchange's events by their sequences, which the takeover hands to the journal.
    private static final String HISTORY = "history";
    private static final String HORIZON = "horizon";
    private static final String FIRST_SEQUENCE = "first-sequence";

    private final Persistence persistence;
    private final ExchangeHistories histories;
    private final Storage storage;
    private final Hosts hosts;
    private final Queues queues;
    private final Long2ObjectHashMap<Contents> contentsById = new Long2ObjectHashMap<>();

    /** The definitions whose exchanges the engine did not have. */
    private final LongHashSet madeExchanges = new LongHashSet();

    /** The virtual hosts that the engine did not have, with the number of exchanges and queues that are defined in each. */
    private final Map<Host, Integer> madeHosts = new HashMap<>();

    /** What is left to do for a definition, if it still stands then. */
    private final Map<Long, Runnable> atTakeover = new LinkedHashMap<>();

    TopologyRecords(JournalPersistence persistence, Storage storage, Hosts hosts, Queues queues) {
        this.persistence = persistence;
        histories = persistence.histories;
        this.storage = storage;
        this.hosts = hosts;
        this.queues = queues;
    }

    /** Returns null for a queue that has been deleted. */
    @Nullable
    Contents contentsOf(long id) {
        Contents contents = contentsById.get(id);
        return contents == null || contents.id() == 0 ? null : contents;
    }

    @Override
    public void onDefined(long id, FieldTable table) {
        String kind = text(table, DefinitionTables.KIND);
        String host = text(table, DefinitionTables.HOST);
        String name = text(table, DefinitionTables.NAME);
        switch (kind) {
            case DefinitionTables.EXCHANGE -> defineExchange(id, host, name, table);
            case DefinitionTables.QUEUE -> defineQueue(id, host, name, table);
            case DefinitionTables.BINDING -> defineBinding(id, host, name, table);
            case HISTORY, HORIZON -> migrateStart(id, kind, host, name, table.getLong(FIRST_SEQUENCE, 0));
            default ->
                throw new IllegalStateException("the journal defines a '" + kind + "', which needs a newer release");
        }
    }

    @Override
    public void onRemoved(long id, FieldTable table) {
        atTakeover.remove(id);
        String kind = text(table, DefinitionTables.KIND);
        String name = text(table, DefinitionTables.NAME);
        Host host = hosts.find(text(table, DefinitionTables.HOST));
        if (host != null && kind.equals(DefinitionTables.BINDING)) {
            Ends ends = endsOf(id, host, name, table);
            if (ends != null) {
                host.unbind(new BindingEntry(
                        ends.source, ends.destination, text(table, DefinitionTables.PATTERN), arguments(table)));
            }
        } else if (host != null) {
            Resource resource = find(host, kind, name);
            if (resource != null && resource.definitionId == id) {
                remove(resource);
            }
        }
    }

    void takeOver() {
        atTakeover.values().forEach(Runnable::run);
    }

    /** The table's record comes before the removal, so a crash between them only has this done again. */
    private void migrateStart(long id, String kind, String host, String name, long sequence) {
        atTakeover.put(id, () -> {
            if (kind.equals(HISTORY)) {
                histories.startAt(host, name, sequence);
            } else {
                histories.startOthersAt(sequence);
            }
            persistence.undefine(id);
        });
    }

    private void defineExchange(long id, String hostName, String name, FieldTable table) {
        Host host = hostForNew(hostName, DefinitionTables.EXCHANGE, name);
        ExchangeType type = ExchangeEntry.parseType(text(table, DefinitionTables.TYPE));
        Exchange existing = host.inEngine.findExchange(name);
        if (existing != null && existing.type() != type) {
            atTakeover.put(id, () -> forgetRetyped(id, host, name));
            return;
        }
        ExchangeEntry.Settings settings = new ExchangeEntry.Settings(
                true,
                table.getBoolean(DefinitionTables.AUTO_DELETE, false),
                table.getBoolean(DefinitionTables.INTERNAL, false),
                table.getString(DefinitionTables.ALTERNATE),
                table.getBoolean(DefinitionTables.EMBEDDED, false));
        ExchangeEntry entry = host.addExchange(name, type, settings);
        entry.definitionId = id;
        if (existing == null) {
            madeExchanges.add(id);
        }
        long firstSequence = table.getLong(FIRST_SEQUENCE, 0);
        if (settings.alternate() != null || firstSequence > 0) {
            atTakeover.put(id, () -> {
                entry.routeToAlternate();
                if (firstSequence > 0) {
                    histories.startAt(hostName, name, firstSequence);
                }
            });
        }
    }

    private void forgetRetyped(long id, Host host, String name) {
        LOG.log(
                WARNING,
                "forgetting the durable {0}, which the application has declared with another type",
                PeerText.forLog(host.describe(Names.EXCHANGE, name)));
        histories.startAt(host.name, name, Long.MAX_VALUE);
        persistence.undefine(id);
    }

    /** A queue is defined again when its selector changes. */
    private void defineQueue(long id, String hostName, String name, FieldTable table) {
        Contents contents = contentsOf(id);
        Queue queue = contents != null ? (Queue) contents.owner() : newQueue(id, hostName, name, table);
        queue.restoreSelector(table.getString(DefinitionTables.SELECTOR));
    }

    private Queue newQueue(long id, String hostName, String name, FieldTable table) {
        Host host = hostForNew(hostName, DefinitionTables.QUEUE, name);
        QueueSettings settings = QueueSettings.recovered(
                host.describe(Names.QUEUE, name),
                table.getBoolean(DefinitionTables.AUTO_DELETE, false),
                arguments(table),
                refusal -> LOG.log(
                        WARNING,
                        "a stored argument has no effect, and a new queue cannot have it: {0}",
                        PeerText.forLog(String.valueOf(refusal.getMessage()))));
        Contents contents = new Contents(storage, id);
        contentsById.put(id, contents);
        return queues.in(host).restore(name, settings, contents);
    }

    private void defineBinding(long id, String hostName, String name, FieldTable table) {
        Host host = hosts.find(hostName);
        Ends ends = host == null ? null : endsOf(id, host, name, table);
        Map<String, ?> arguments = arguments(table);
        BindingEntry binding = host == null || ends == null
                ? null
                : host.addBinding(ends.source, ends.destination, text(table, DefinitionTables.PATTERN), arguments);
        if (binding == null) {
            persistence.undefine(id);
            return;
        }
        binding.definitionId = id;
        if (binding.destination instanceof Queue) {
            binding.route(arguments);
        } else {
            atTakeover.put(id, () -> {
                if (binding.definitionId == id) { // or it has gone with one of its ends
                    binding.route(arguments);
                }
            });
        }
    }

    /** Returns null if an end has been deleted. One with a higher id than the binding's is a later one of that name. */
    private @Nullable Ends endsOf(long id, Host host, String name, FieldTable table) {
        ExchangeEntry source = host.findExchange(Slice.of(text(table, DefinitionTables.SOURCE)));
        Resource destination = find(host, text(table, DefinitionTables.DESTINATION_KIND), name);
        return source == null || destination == null || source.definitionId > id || destination.definitionId > id
                ? null
                : new Ends(source, destination);
    }

    /**
     * Returns the virtual host for a new exchange or queue, with the name free. An earlier one still has it if the
     * application deleted its virtual host and made it again, and the writer heard of that late.
     */
    private Host hostForNew(String hostName, String kind, String name) {
        boolean made = hosts.find(hostName) == null;
        Host host = hosts.findOrCreate(hostName);
        if (made || madeHosts.containsKey(host)) {
            madeHosts.merge(host, 1, Integer::sum);
        }
        Resource earlier = find(host, kind, name);
        if (earlier != null && earlier.definitionId != 0) {
            remove(earlier);
        }
        return host;
    }

    private void remove(Resource resource) {
        Host host = resource.host;
        long id = resource.definitionId;
        atTakeover.remove(id);
        if (resource instanceof Queue queue) {
            contentsById.remove(id);
            EntryReader.discard(queue.contents);
            queue.delete();
        } else if (madeExchanges.remove(id)) {
            ExchangeEntry entry = (ExchangeEntry) resource;
            histories.beginTransient(entry.exchange); // the journal has its own record, and may know a later one by now
            host.delete(entry);
        } else {
            host.forget((ExchangeEntry) resource);
        }
        if (madeHosts.containsKey(host) && madeHosts.merge(host, -1, Integer::sum) == 0) {
            madeHosts.remove(host);
            host.inEngine.exchanges().forEach(histories::beginTransient);
            host.inEngine.delete();
        }
        hosts.applyDeletions();
    }

    private @Nullable Resource find(Host host, String kind, String name) {
        return switch (kind) {
            case DefinitionTables.QUEUE -> queues.in(host).find(Slice.of(name));
            case DefinitionTables.EXCHANGE -> host.findExchange(Slice.of(name));
            default -> null;
        };
    }

    private static Map<String, ?> arguments(FieldTable table) {
        Slice encoded = Objects.requireNonNull(table.getSlice(DefinitionTables.ARGUMENTS));
        return encoded.length() == 0 ? Map.of() : new FieldTable().wrap(encoded).toMap();
    }

    private static String text(FieldTable table, String name) {
        return Objects.requireNonNull(table.getString(name), name);
    }

    private record Ends(ExchangeEntry source, Resource destination) {}
}
