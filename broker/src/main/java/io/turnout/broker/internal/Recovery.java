package io.turnout.broker.internal;

import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.EntryReader;
import io.turnout.broker.internal.store.Payloads;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.FieldTable;
import io.turnout.journal.spi.RecordLog;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Rebuilds the durable exchanges, queues, bindings and entries from the last checkpoint and the records after it. */
final class Recovery {
    private static final System.Logger LOG = System.getLogger(Recovery.class.getName());

    private final BrokerCore core;
    private final Definitions definitions;
    private final EndedHistories histories;
    private final Map<Long, Contents> contentsById = new HashMap<>();
    private boolean stoppedCleanly;

    Recovery(BrokerCore core, Definitions definitions, EndedHistories histories) {
        this.core = core;
        this.definitions = definitions;
        this.histories = histories;
    }

    void run(RecordLog records) {
        records.recover((kind, ticket, afterSequence, payload) -> read(payload));
        for (long id : definitions.ids()) {
            if (definitions.contains(id) && !restore(id, definitions.get(id))) {
                definitions.remove(id);
            }
        }
        histories.onRestart(core.engine.lastSequence() + 1);
    }

    private void read(Slice payload) {
        byte sort = Payloads.sortOf(payload);
        stoppedCleanly = sort == Payloads.STOPPED;
        if (sort == Payloads.DEFINITION) {
            long id = definitions.apply(payload);
            Contents deleted = definitions.contains(id) ? null : contentsById.remove(id);
            if (deleted != null) {
                EntryReader.discard(deleted);
            }
        } else if (sort == Payloads.ENTRIES || sort == Payloads.STATES || sort == Payloads.REMOVALS) {
            EntryReader.apply(payload, id -> definitions.contains(id) ? contentsOf(id) : null);
        }
    }

    private Contents contentsOf(long id) {
        return contentsById.computeIfAbsent(id, key -> new Contents(core.storage, key));
    }

    /** Returns false if the definition no longer applies. */
    private boolean restore(long id, FieldTable table) {
        String kind = text(table, Definitions.KIND);
        String hostName = text(table, Definitions.HOST);
        String name = text(table, Definitions.NAME);
        if (kind.equals(Definitions.HISTORY)) {
            histories.restore(hostName, name, table.getLong(Definitions.FIRST_SEQUENCE, 0), id);
            return true;
        }
        if (kind.equals(Definitions.HORIZON)) {
            histories.restoreHorizon(table.getLong(Definitions.FIRST_SEQUENCE, 0), id);
            return true;
        }
        Host host = core.hosts.findOrCreate(hostName);
        return switch (kind) {
            case Definitions.EXCHANGE -> restoreExchange(id, host, name, table);
            case Definitions.QUEUE -> restoreQueue(id, host, name, table);
            case Definitions.BINDING -> restoreBinding(id, host, name, table);
            default ->
                throw new IllegalStateException("the journal defines a '" + kind + "', which needs a newer release");
        };
    }

    private boolean restoreExchange(long id, Host host, String name, FieldTable table) {
        ExchangeType type = ExchangeEntry.parseType(text(table, Definitions.TYPE));
        Exchange existing = host.inEngine.findExchange(name);
        if (existing != null && existing.type() != type) {
            LOG.log(
                    WARNING,
                    "forgetting the durable {0}, which the application has declared with another type",
                    PeerText.forLog(host.describe(Names.EXCHANGE, name)));
            histories.addAtRestart(host.name, name);
            return false;
        }
        ExchangeEntry.Settings settings = new ExchangeEntry.Settings(
                true,
                table.getBoolean(Definitions.AUTO_DELETE, false),
                table.getBoolean(Definitions.INTERNAL, false),
                table.getString(Definitions.ALTERNATE),
                table.getBoolean(Definitions.EMBEDDED, false),
                table.getLong(Definitions.FIRST_SEQUENCE, 0));
        host.addExchange(name, type, settings).definitionId = id;
        return true;
    }

    private boolean restoreQueue(long id, Host host, String name, FieldTable table) {
        boolean autoDelete = table.getBoolean(Definitions.AUTO_DELETE, false);
        QueueSettings settings = QueueSettings.recovered(
                host.describe(Names.QUEUE, name),
                autoDelete,
                arguments(table),
                refusal -> LOG.log(
                        WARNING,
                        "a stored argument has no effect, and a new queue cannot have it: {0}",
                        PeerText.forLog(String.valueOf(refusal.getMessage()))));
        Queue queue = new Queue(host, name, settings, null, contentsOf(id));
        EntryReader.finish(
                queue.contents,
                !stoppedCleanly,
                place -> queue.discard(place, Death.ofCode(queue.contents.death(place))));
        String selector = table.getString(Definitions.SELECTOR);
        queue.selector = selector == null ? null : StoredSelectors.parse(queue, selector);
        host.add(queue);
        queue.onRecovered();
        return true;
    }

    /** A crash can come between the deletion of a queue or an exchange and that of its bindings. */
    private boolean restoreBinding(long id, Host host, String name, FieldTable table) {
        ExchangeEntry source = host.findExchange(Slice.of(text(table, Definitions.SOURCE)));
        boolean toQueue = text(table, Definitions.DESTINATION_KIND).equals(Definitions.QUEUE);
        Resource destination = toQueue ? host.findQueue(Slice.of(name)) : host.findExchange(Slice.of(name));
        BindingEntry binding = source == null || destination == null
                ? null
                : host.bind(source, destination, text(table, Definitions.PATTERN), arguments(table));
        if (binding != null) {
            binding.definitionId = id;
        }
        return binding != null;
    }

    private static Map<String, ?> arguments(FieldTable table) {
        return new FieldTable()
                .wrap(Objects.requireNonNull(table.getSlice(Definitions.ARGUMENTS)))
                .toMap();
    }

    private static String text(FieldTable table, String name) {
        return Objects.requireNonNull(table.getString(name), name);
    }
}
