package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.loop.Lifecycle;
import io.turnout.broker.internal.loop.Quota;
import io.turnout.broker.internal.loop.Timers;
import io.turnout.broker.internal.model.DefinitionTables;
import io.turnout.broker.internal.model.Host;
import io.turnout.broker.internal.model.QueueSettings;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.internal.store.Storage;
import io.turnout.engine.spi.Destination;
import io.turnout.engine.spi.RingReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes a broker's queues, and keeps a table of them for each virtual host. */
public final class Queues {
    private final RingReader reader;
    private final Storage storage;
    private final Persistence persistence;
    private final Timers timers;
    private final Dispatcher dispatcher;
    private final DeadLetters deadLetters;
    private final Lifecycle lifecycle;
    private final Quota quota;
    private final Map<Host, QueueTable> tables = new LinkedHashMap<>();
    private boolean keepsDurableBindings;

    public Queues(
            RingReader reader,
            Storage storage,
            Persistence persistence,
            Timers timers,
            Dispatcher dispatcher,
            DeadLetters deadLetters,
            Lifecycle lifecycle,
            Quota quota) {
        this.reader = reader;
        this.storage = storage;
        this.persistence = persistence;
        this.timers = timers;
        this.dispatcher = dispatcher;
        this.deadLetters = deadLetters;
        this.lifecycle = lifecycle;
        this.quota = quota;
    }

    public QueueTable in(Host host) {
        return tables.computeIfAbsent(host, key -> new QueueTable(key, this, quota));
    }

    public List<Queue> all() {
        List<Queue> all = new ArrayList<>();
        tables.values().forEach(table -> all.addAll(table.all()));
        return all;
    }

    public void deleteAllIn(Host host) {
        Iterator<Queue> queues = in(host).all().iterator();
        host.removals.add(slice -> {
            while (queues.hasNext() && slice.take()) {
                queues.next().delete();
            }
            if (!queues.hasNext()) {
                tables.remove(host);
            }
            return queues.hasNext();
        });
    }

    /** Has {@link #close} leave the durable queues' bindings in the engine, and returns what removes them. */
    public Runnable keepDurableBindings() {
        keepsDurableBindings = true;
        List<Destination> kept = all().stream()
                .filter(Queue::isKept)
                .map(queue -> queue.destination)
                .toList();
        return () -> kept.forEach(Destination::close);
    }

    /** Takes the queues' bindings out of the engine. What the journal holds of them stays. */
    public void close() {
        all().stream()
                .filter(queue -> !(keepsDurableBindings && queue.isKept()))
                .forEach(queue -> queue.destination.close());
        tables.clear();
    }

    Queue create(QueueTable table, String name, QueueSettings settings, @Nullable QueueOwner owner) {
        long id = settings.durable && owner == null
                ? persistence.define(DefinitionTables.ofQueue(table.host, name, settings, null))
                : 0;
        return assemble(table, name, settings, owner, new Contents(storage, id));
    }

    Queue assemble(
            QueueTable table, String name, QueueSettings settings, @Nullable QueueOwner owner, Contents contents) {
        return new Queue(
                table,
                name,
                settings,
                owner,
                contents,
                reader,
                persistence,
                timers,
                dispatcher,
                deadLetters,
                lifecycle);
    }
}
