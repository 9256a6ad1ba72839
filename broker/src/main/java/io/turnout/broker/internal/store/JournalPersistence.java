package io.turnout.broker.internal.store;

import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.spi.BrokerException;
import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.Matches;
import io.turnout.journal.spi.ExchangeHistories;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.agrona.collections.Long2LongHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps the broker's durable state in the engine's journal. */
public final class JournalPersistence implements Persistence {
    /** Each holds a file and a batch of memory. */
    private static final int MOST_REPLAYS = 256;

    private static final long ROOM_POLL_NANOS = 1_000_000;
    private static final int ROOM_POLLS_ON_SHORT_DISK = 2000;

    private final Storage storage;
    private final QueueSource queues;
    private final RecordLog records;
    private final EntryLog entries;
    public final ExchangeHistories histories;
    private final Definitions definitions;

    private final Reclaimer reclaimer;
    private @Nullable Snapshot snapshot;
    private long awaitedTicket = RecordLog.NONE;
    private long committedSequence = RecordLog.NONE;
    private int replays;
    private boolean writer;
    private boolean started;

    public JournalPersistence(Storage storage, QueueSource queues, JournalAccess journal, RecordLog records) {
        this.storage = storage;
        this.queues = queues;
        this.records = records;
        entries = storage.log();
        histories = journal.exchangeHistories();
        definitions = new Definitions(records);
        reclaimer = new Reclaimer(storage, queues, journal, records);
    }

    /** Reads the last checkpoint and the records after it, but for definitions that a later one of them removes. */
    public void readRecords(Consumer<Slice> apply) {
        Long2LongHashMap removedAt = new Long2LongHashMap(RecordLog.NONE);
        records.recover(new RecordLog.Visitor() {
            @Override
            public void preview(long ticket, Slice payload) {
                long id = Definitions.idRemovedBy(payload);
                if (id != 0) {
                    removedAt.put(id, ticket);
                }
            }

            @Override
            public void onRecord(RecordKind kind, long ticket, long afterSequence, Slice payload) {
                if (removedAt.get(Definitions.idSetBy(payload)) < ticket) {
                    apply.accept(payload);
                }
            }
        });
    }

    public void applyDefinition(Slice record, Definitions.Listener listener) {
        definitions.apply(record, listener);
    }

    /** Has changes recorded from now on. {@link #start} follows. */
    public void becomeWriter() {
        writer = true;
    }

    /** Says that the restored queues get the events after this one. */
    public void start(long lastSequence) {
        started = true;
        reclaimer.start();
        awaitedTicket = checkpointAtStart();
        records.openQueues(lastSequence);
    }

    @Override
    public boolean isWriter() {
        return writer;
    }

    @Override
    public long define(Map<String, Object> table) {
        return definitions.add(table);
    }

    @Override
    public void redefine(long id, Map<String, Object> table) {
        definitions.set(id, table);
    }

    @Override
    public void undefine(long id) {
        if (writer) {
            definitions.remove(id);
        } else { // it goes with something else, for whoever applies the same records
            definitions.forget(id);
        }
    }

    @Override
    public void beginHistory(Exchange exchange, boolean durable) {
        if (durable) {
            histories.begin(exchange);
        } else {
            histories.beginTransient(exchange);
        }
    }

    @Override
    public Predicate<EventView> historyOf(Exchange exchange) {
        return histories.of(exchange);
    }

    @Override
    public void syncAsDefinition() {
        awaitedTicket = Math.max(awaitedTicket, requestSync(RecordLog.NONE));
    }

    @Override
    public long unsyncedDefinitions() {
        long ticket = Math.max(Math.max(awaitedTicket, definitions.lastTicket()), histories.deletionsTicket());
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
            long position = queues.position();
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
        return records.hasRoom() && !reclaimer.isBehind();
    }

    @Override
    public @Nullable String shortage() {
        return hasFailed() ? "the journal has failed" : records.isDiskShort() ? "low on disk" : null;
    }

    @Override
    public void checkReplay() {
        if (replays >= MOST_REPLAYS) {
            throw new BrokerException(
                    PRECONDITION_FAILED, "the limit of " + MOST_REPLAYS + " replays at once is reached");
        }
    }

    @Override
    public void onReplaying(int change) {
        replays += change;
    }

    @Override
    public void endTurn() {
        records.queuedUpTo(queues.position(), entries.flush());
        if (!hasFailed()) {
            if (records.checkpointDue()) {
                snapshot = beginCheckpoint();
            }
            if (snapshot != null && records.hasRoom() && step(snapshot)) {
                endCheckpoint(false);
            }
            reclaimer.step();
        }
    }

    @Override
    public long nextUpkeepMillis() {
        if (hasFailed()) {
            return Arrival.FOR_EVER;
        }
        return snapshot != null && !snapshot.isWaiting() && records.hasRoom() ? 0 : reclaimer.nextMillis();
    }

    @Override
    public long closeQueues(LongSupplier lastSequence, Runnable removeBindings) {
        return records.closeQueues(lastSequence, removeBindings);
    }

    @Override
    public void abandon(Error cause) {
        records.abandon(cause);
    }

    @Override
    public void close() {
        try (records) {
            if (started && !hasFailed()) {
                checkpointAtStop();
                reclaimer.stop();
                if (durableContents().isEmpty()) {
                    records.noteNoQueues();
                }
            }
        } finally {
            storage.pages.pager().close();
        }
    }

    /** Returns the ticket after whose sync a crash is not taken for the last clean stop. */
    private long checkpointAtStart() {
        Snapshot begun = beginCheckpoint();
        if (step(begun)) { // a longer one is written while clients are served
            return endCheckpoint(false);
        }
        snapshot = begun;
        long ticket = entries.markRunning();
        records.requestSync(RecordLog.NONE, ticket);
        return ticket;
    }

    /** Writes a checkpoint in one go. If the disk does not take it, the next start recovers as after a crash. */
    private void checkpointAtStop() {
        if (snapshot != null) { // it is stale, and a clean stop promises to know what has been delivered
            snapshot.abandon();
        }
        Snapshot whole = beginCheckpoint();
        while (!step(whole)) {
            if (!awaitRoom()) {
                whole.abandon();
                return;
            }
        }
        endCheckpoint(true);
    }

    /** Keeps a long checkpoint from piling up on the heap. Returns false if the journal has stopped writing. */
    private boolean awaitRoom() {
        for (int polls = 0; !records.hasRoom(); polls++) {
            if (hasFailed() || (polls >= ROOM_POLLS_ON_SHORT_DISK && records.isDiskShort())) {
                return false;
            }
            LockSupport.parkNanos(ROOM_POLL_NANOS);
        }
        return true;
    }

    /** Tells whether the checkpoint is complete. Recovery has to meet a queue's definition before its entries. */
    private boolean step(Snapshot queued) {
        return definitions.stepCheckpoint() && queued.step();
    }

    private Snapshot beginCheckpoint() {
        entries.flush();
        records.beginCheckpoint(queues.position());
        definitions.beginCheckpoint();
        return new Snapshot(storage, records, durableContents());
    }

    private List<Contents> durableContents() {
        return queues.contents().stream().filter(contents -> contents.id() != 0).toList();
    }

    private long endCheckpoint(boolean stopping) {
        snapshot = null;
        entries.flush(); // an entry may be missing from it for having moved to another queue
        if (stopping) {
            byte[] payload = new byte[Payloads.HEADER_BYTES];
            Payloads.putHeader(payload, Payloads.STOPPED);
            records.append(RecordKind.CHECKPOINT, RecordLog.NONE, payload, 0, payload.length);
        }
        return records.endCheckpoint();
    }
}
