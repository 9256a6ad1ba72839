package io.turnout.broker.assembly;

import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.internal.model.BindingEntry;
import io.turnout.broker.internal.model.DefinitionTables;
import io.turnout.broker.internal.model.EndedHistories;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.model.Host;
import io.turnout.broker.internal.model.Hosts;
import io.turnout.broker.internal.model.Names;
import io.turnout.broker.internal.model.QueueSettings;
import io.turnout.broker.internal.model.Resource;
import io.turnout.broker.internal.queue.Queues;
import io.turnout.broker.internal.store.JournalPersistence;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.internal.store.RecoveredRecords;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.journal.JournalException;
import java.util.Map;
import java.util.Objects;

/** Rebuilds the durable exchanges, queues, bindings and entries from the last checkpoint and the records after it. */
final class Recovery {
    private static final System.Logger LOG = System.getLogger(Recovery.class.getName());

    private final Hosts hosts;
    private final EndedHistories histories;
    private final Queues queues;
    private final RecoveredRecords records;

    private Recovery(Hosts hosts, Queues queues, RecoveredRecords records) {
        this.hosts = hosts;
        histories = hosts.histories;
        this.queues = queues;
        this.records = records;
    }

    static void run(JournalPersistence persistence, Hosts hosts, Queues queues, EngineAccess engine) {
        try {
            new Recovery(hosts, queues, persistence.recover()).restoreAll(persistence);
            hosts.histories.onRestart(engine.lastSequence() + 1);
        } catch (JournalException e) {
            throw e;
        } catch (RuntimeException e) { // from a record that passes its checksum and yet makes no sense
            throw new JournalException("cannot restore the queues from the journal: " + e.getMessage(), e);
        }
        persistence.start(engine.lastSequence());
    }

    private void restoreAll(Persistence persistence) {
        for (long id : records.ids()) {
            FieldTable table = records.definition(id);
            if (table != null && !restore(id, table)) {
                persistence.undefine(id);
            }
        }
    }

    /** Returns false if the definition no longer applies. */
    private boolean restore(long id, FieldTable table) {
        String kind = text(table, DefinitionTables.KIND);
        String hostName = text(table, DefinitionTables.HOST);
        String name = text(table, DefinitionTables.NAME);
        if (kind.equals(DefinitionTables.HISTORY)) {
            histories.restore(hostName, name, table.getLong(DefinitionTables.FIRST_SEQUENCE, 0), id);
            return true;
        }
        if (kind.equals(DefinitionTables.HORIZON)) {
            histories.restoreHorizon(table.getLong(DefinitionTables.FIRST_SEQUENCE, 0), id);
            return true;
        }
        Host host = hosts.findOrCreate(hostName);
        return switch (kind) {
            case DefinitionTables.EXCHANGE -> restoreExchange(id, host, name, table);
            case DefinitionTables.QUEUE -> restoreQueue(id, host, name, table);
            case DefinitionTables.BINDING -> restoreBinding(id, host, name, table);
            default ->
                throw new IllegalStateException("the journal defines a '" + kind + "', which needs a newer release");
        };
    }

    private boolean restoreExchange(long id, Host host, String name, FieldTable table) {
        ExchangeType type = ExchangeEntry.parseType(text(table, DefinitionTables.TYPE));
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
                table.getBoolean(DefinitionTables.AUTO_DELETE, false),
                table.getBoolean(DefinitionTables.INTERNAL, false),
                table.getString(DefinitionTables.ALTERNATE),
                table.getBoolean(DefinitionTables.EMBEDDED, false),
                table.getLong(DefinitionTables.FIRST_SEQUENCE, 0));
        host.addExchange(name, type, settings).definitionId = id;
        return true;
    }

    private boolean restoreQueue(long id, Host host, String name, FieldTable table) {
        boolean autoDelete = table.getBoolean(DefinitionTables.AUTO_DELETE, false);
        QueueSettings settings = QueueSettings.recovered(
                host.describe(Names.QUEUE, name),
                autoDelete,
                arguments(table),
                refusal -> LOG.log(
                        WARNING,
                        "a stored argument has no effect, and a new queue cannot have it: {0}",
                        PeerText.forLog(String.valueOf(refusal.getMessage()))));
        queues.in(host)
                .restore(name, settings, records.contentsOf(id))
                .onRecovered(table.getString(DefinitionTables.SELECTOR), !records.stoppedCleanly());
        return true;
    }

    /** A crash can come between the deletion of a queue or an exchange and that of its bindings. */
    private boolean restoreBinding(long id, Host host, String name, FieldTable table) {
        ExchangeEntry source = host.findExchange(Slice.of(text(table, DefinitionTables.SOURCE)));
        boolean toQueue = text(table, DefinitionTables.DESTINATION_KIND).equals(DefinitionTables.QUEUE);
        Resource destination = toQueue ? queues.in(host).find(Slice.of(name)) : host.findExchange(Slice.of(name));
        BindingEntry binding = source == null || destination == null
                ? null
                : host.bind(source, destination, text(table, DefinitionTables.PATTERN), arguments(table));
        if (binding != null) {
            binding.definitionId = id;
        }
        return binding != null;
    }

    private static Map<String, ?> arguments(FieldTable table) {
        return new FieldTable()
                .wrap(Objects.requireNonNull(table.getSlice(DefinitionTables.ARGUMENTS)))
                .toMap();
    }

    private static String text(FieldTable table, String name) {
        return Objects.requireNonNull(table.getString(name), name);
    }
}
