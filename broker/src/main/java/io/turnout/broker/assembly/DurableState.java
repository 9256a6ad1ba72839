package io.turnout.broker.assembly;

import io.turnout.broker.internal.model.Hosts;
import io.turnout.broker.internal.queue.Queues;
import io.turnout.broker.internal.store.EntryReader;
import io.turnout.broker.internal.store.JournalPersistence;
import io.turnout.broker.internal.store.Payloads;
import io.turnout.broker.internal.store.Storage;
import io.turnout.engine.Slice;
import io.turnout.journal.JournalException;

/**
 * Builds a broker's exchanges, queues, bindings and entries from the journal's records, for recovery and for a replica
 * alike. Until {@link #takeOver}, the broker decides nothing and writes nothing: only records change it.
 */
final class DurableState {
    private final JournalPersistence persistence;
    private final Storage storage;
    private final Queues queues;
    private final TopologyRecords topology;
    private boolean stoppedCleanly;

    DurableState(JournalPersistence persistence, Storage storage, Hosts hosts, Queues queues) {
        this.persistence = persistence;
        this.storage = storage;
        this.queues = queues;
        topology = new TopologyRecords(persistence, storage, hosts, queues);
    }

    /** Applies the journal's last checkpoint and the records after it. */
    void recover() {
        persistence.readRecords(this::apply);
    }

    /** Applies one record. A part of a checkpoint says what was true at its place in the log, so it is one like any other. */
    void apply(Slice record) {
        try {
            byte sort = Payloads.sortOf(record);
            stoppedCleanly = sort == Payloads.STOPPED;
            switch (sort) {
                case Payloads.DEFINITION -> persistence.applyDefinition(record, topology);
                case Payloads.ENTRIES, Payloads.STATES, Payloads.REMOVALS -> {
                    EntryReader.apply(record, topology::contentsOf);
                    EntryReader.checkIndexFits(storage);
                }
                case Payloads.MOVES -> Payloads.forEachPart(record, this::apply);
                case Payloads.MESSAGE, Payloads.STOPPED -> {}
                default ->
                    throw new IllegalStateException(
                            "it holds a record of sort " + sort + ", which needs a newer release");
            }
        } catch (JournalException e) {
            throw e;
        } catch (RuntimeException e) { // from a record that passes its checksum and yet makes no sense
            throw new JournalException("cannot restore the queues from the journal: " + e.getMessage(), e);
        }
    }

    /**
     * Makes this broker the journal's writer. It takes time for each queue, and not for each message.
     *
     * @param lastSequence the queues get the events after this one
     */
    void takeOver(long lastSequence) {
        persistence.becomeWriter();
        topology.takeOver();
        queues.all().forEach(queue -> queue.takeOver(!stoppedCleanly));
        persistence.start(lastSequence);
    }
}
