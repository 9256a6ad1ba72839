package io.turnout.broker.internal;

import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.EntryLog;
import io.turnout.broker.internal.store.Payloads;
import io.turnout.broker.internal.store.Snapshot;
import io.turnout.broker.spi.BrokerException;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.Matches;
import io.turnout.journal.JournalException;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import org.jspecify.annotations.Nullable;

/** Keeps the broker's durable state in the engine's journal. */
final class JournalLedger implements Ledger {
    /** Each holds a file and a batch of memory. */
    private static final int MOST_REPLAYS = 256;

    private final BrokerCore core;
    private final JournalAccess journal;
    private final RecordLog records;
    private final EntryLog entries;
    private final Definitions definitions;
    private final EndedHistories histories;
    private final Reclaimer reclaimer;
    private @Nullable Snapshot snapshot;
    private long awaitedTicket = RecordLog.NONE;
    private long committedSequence = RecordLog.NONE;
    private int replays;
    private boolean recovered;

    JournalLedger(BrokerCore core, JournalAccess journal, RecordLog records) {
        this.core = core;
        this.journal = journal;
        this.records = records;
        entries = core.storage.log();
        definitions = new Definitions(records);
        histories = new EndedHistories(definitions, () -> core.hosts.allExchanges());
        reclaimer = new Reclaimer(core, records);
    }

    @Override
    public void recover() {
        try {
            new Recovery(core, definitions, histories).run(records);
        } catch (JournalException e) {
            throw e;
        } catch (RuntimeException e) { // from a record that passes its checksum and yet makes no sense
            throw new JournalException("cannot restore the queues from the journal: " + e.getMessage(), e);
        }
        recovered = true;
        reclaimer.holdNow(true);
        awaitedTicket = checkpointNow(false);
        records.openQueues(core.engine.lastSequence());
    }

    @Override
    public long define(Host host, String queue, QueueSettings settings) {
        return definitions.add(Definitions.of(host, queue, settings));
    }

    @Override
    public void redefine(Queue queue) {
        if (queue.isKept()) {
            definitions.set(queue.definitionId, Definitions.of(queue));
        }
    }

    @Override
    public void define(ExchangeEntry exchange) {
        if (exchange.definitionId == 0) {
            exchange.definitionId = definitions.add(Definitions.of(exchange));
        }
    }

    @Override
    public void define(BindingEntry binding) {
        // The application may declare its own exchange later than the broker starts, or not at all.
        define(binding.source);
        if (binding.destination instanceof ExchangeEntry exchange) {
            define(exchange);
        }
        binding.definitionId = definitions.add(Definitions.of(binding));
    }

    @Override
    public void forget(Resource resource) {
        definitions.remove(resource.definitionId);
        resource.definitionId = 0;
        if (resource instanceof Queue queue) {
            queue.contents.stopRecording();
        }
    }

    @Override
    public void forget(BindingEntry binding) {
        definitions.remove(binding.definitionId);
        binding.definitionId = 0;
    }

    @Override
    public void endHistory(String virtualHost, String exchange, long lastSequence) {
        histories.add(virtualHost, exchange, lastSequence + 1);
    }

    @Override
    public void endHistoryAtRestart(String virtualHost, String exchange) {
        histories.addAtRestart(virtualHost, exchange);
    }

    @Override
    public long historyStart(String virtualHost, String exchange) {
        return histories.startOf(virtualHost, exchange);
    }

    @Override
    public void syncAsDefinition() {
        awaitedTicket = Math.max(awaitedTicket, requestSync(RecordLog.NONE));
    }

    @Override
    public long unsyncedDefinitions() {
        long ticket = Math.max(awaitedTicket, definitions.lastTicket());
        return ticket > records.syncedTicket() ? ticket : RecordLog.NONE;
    }

    @Override
    public void onTraffic(int bytes) {
        reclaimer.onTraffic(bytes);
    }

    @Override
    public boolean records(EventView event, Matches matches) {
        return records.isRecorded(event, matches);
    }

    @Override
    public long requestSync(long sequence) {
        long ticket = entries.flush();
        records.requestSync(sequence, ticket);
        return ticket;
    }

    @Override
    public boolean isSynced(long sequence, long ticket) {
        return records.syncedTicket() >= ticket && records.syncedSequence() >= sequence;
    }

    @Override
    public boolean isCommitted(long sequence) {
        if (sequence > committedSequence) {
            long position = core.arrivals.position();
            records.queuedUpTo(position, entries.flush());
            committedSequence = records.committedSequence();
            if (sequence > committedSequence) {
                requestSync(position);
            }
        }
        return sequence <= committedSequence;
    }

    @Override
    public void requestWrite(long sequence) {
        records.requestWrite(sequence, RecordLog.NONE);
    }

    @Override
    public boolean hasFailed() {
        return records.failure() != null;
    }

    @Override
    public boolean hasRoom() {
        return records.hasRoom();
    }

    @Override
    public @Nullable String shortage() {
        return hasFailed() ? "the journal has failed" : records.isDiskShort() ? "low on disk" : null;
    }

    @Override
    public JournalAccess journalForReplay() {
        if (replays >= MOST_REPLAYS) {
            throw new BrokerException(
                    PRECONDITION_FAILED, "the limit of " + MOST_REPLAYS + " replays at once is reached");
        }
        return journal;
    }

    @Override
    public void onReplaying(int change) {
        replays += change;
    }

    @Override
    public void endTurn() {
        records.queuedUpTo(core.arrivals.position(), entries.flush());
        if (!hasFailed()) {
            if (records.checkpointDue()) {
                snapshot = beginCheckpoint();
            }
            if (snapshot != null && records.hasRoom() && step(snapshot)) {
                endCheckpoint(snapshot, false);
            }
            reclaimer.step();
        }
    }

    @Override
    public long nextUpkeepMillis() {
        if (hasFailed()) {
            return Arrival.FOR_EVER;
        }
        return snapshot != null && records.hasRoom() ? 0 : reclaimer.nextMillis();
    }

    @Override
    public void close() {
        try (records) {
            if (recovered && !hasFailed()) {
                checkpointNow(true);
                reclaimer.holdNow(false);
                if (core.hosts.allQueues().stream().noneMatch(Queue::isKept)) {
                    records.noteNoQueues();
                }
            }
        }
    }

    /** Writes a checkpoint in one go, as there is no client to hold up. */
    private long checkpointNow(boolean stopping) {
        if (snapshot != null) { // it is stale, and a clean stop promises to know what has been delivered
            snapshot.abandon();
            snapshot.flush();
        }
        Snapshot whole = beginCheckpoint();
        boolean complete = false;
        while (!complete) {
            complete = step(whole);
        }
        return endCheckpoint(whole, stopping);
    }

    /** Tells whether the checkpoint is complete. Recovery has to meet a queue's definition before its entries. */
    private boolean step(Snapshot queued) {
        return definitions.stepCheckpoint() && queued.step();
    }

    private Snapshot beginCheckpoint() {
        entries.flush();
        histories.prune(journal.firstSequence());
        records.beginCheckpoint(core.arrivals.position());
        definitions.beginCheckpoint();
        return new Snapshot(
                core.storage,
                records,
                core.hosts.allQueues().stream()
                        .filter(Queue::isKept)
                        .map(queue -> queue.contents)
                        .toList());
    }

    private long endCheckpoint(Snapshot written, boolean stopping) {
        snapshot = null;
        written.flush();
        entries.flush(); // an entry may be missing from it for having moved to another queue
        if (stopping) {
            byte[] payload = new byte[Payloads.HEADER_BYTES];
            Payloads.putHeader(payload, Payloads.STOPPED);
            records.append(RecordKind.CHECKPOINT, RecordLog.NONE, payload, 0, payload.length);
        }
        return records.endCheckpoint();
    }
}
