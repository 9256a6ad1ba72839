package io.turnout.broker.internal.session;

import io.turnout.broker.internal.queue.Tally;
import io.turnout.broker.spi.MemoryBudget;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Set;

/** What all sessions' deliveries add up to: their counts, their latency, and the memory that unsettled ones take. */
public final class DeliveryMeter {
    /** What a session may hold while the account is over, so that one that acknowledges in batches is not stuck behind others. */
    private static final int ASSURED = 1024;

    final LatencySampler latencies;
    final Tally tally;
    final MemoryBudget.Account spares;

    private final MemoryBudget.Account memory;
    /** Sessions under a shared prefetch limit that have let one consumer go, and have yet to offer the rest what it left. */
    private final ArrayDeque<Deliveries> reopened = new ArrayDeque<>();

    private final Set<Deliveries> overBudget = new LinkedHashSet<>();

    public DeliveryMeter(Tally tally, LatencySampler latencies, MemoryBudget budget) {
        this.tally = tally;
        this.latencies = latencies;
        memory = budget.unacknowledged;
        spares = budget.spares;
    }

    public boolean hasWork() {
        return !reopened.isEmpty();
    }

    /** Gives the room that is left at the end of a turn to the consumers that wait for it, and tells whether any may. */
    public boolean endTurn() {
        boolean any = !reopened.isEmpty();
        for (Deliveries session = reopened.poll(); session != null; session = reopened.poll()) {
            session.releaseTheRest();
        }
        // Only once a tenth is free, or each acknowledgement would wake every consumer.
        if (!overBudget.isEmpty() && memory.hasRoomFor(memory.limitBytes() / 10)) {
            overBudget.forEach(Deliveries::onMemoryFreed);
            overBudget.clear();
            any = true;
        }
        return any;
    }

    /** Tells whether a session that holds so many may have another. It may always have one. */
    boolean hasRoom(int held) {
        return held == 0 || memory.allows(held < ASSURED ? memory.usedBytes() / 2 : memory.usedBytes());
    }

    void addUnsettled(int count) {
        memory.add((long) count * Unsettled.MOST_BYTES_EACH);
    }

    void onReopened(Deliveries session) {
        reopened.add(session);
    }

    void onOverBudget(Deliveries session) {
        overBudget.add(session);
    }

    void forget(Deliveries session) {
        overBudget.remove(session);
    }
}
