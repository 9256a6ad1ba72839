package io.turnout.broker.internal.model;

import io.turnout.broker.internal.store.Persistence;
import io.turnout.engine.Exchange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * For each exchange that has ended, where the events of any later one of that name begin. When there are too many, the
 * names that are not in use give way to one horizon, which holds for every name without a start of its own.
 */
public final class EndedHistories {
    private static final int MOST_UNUSED_NAMES = 4096;

    /** In a record, this stands for the first sequence after the next restart. */
    private static final long UNKNOWN = Long.MAX_VALUE;

    private record Key(String virtualHost, String exchange) {}

    private static final class Start {
        long sequence;
        long definitionId;
        boolean endsAtRestart;

        boolean isFinal() {
            return !endsAtRestart;
        }
    }

    private final Persistence persistence;
    private final Supplier<List<Exchange>> exchanges;
    private final Map<Key, Start> starts = new HashMap<>();
    private long horizon;
    private long horizonId;
    private int foldAbove = MOST_UNUSED_NAMES;

    EndedHistories(Persistence persistence, Supplier<List<Exchange>> exchanges) {
        this.persistence = persistence;
        this.exchanges = exchanges;
    }

    void add(String virtualHost, String exchange, long firstSequence) {
        Key key = new Key(virtualHost, exchange);
        Start start = startFor(key);
        start.endsAtRestart = false;
        start.sequence = Math.max(start.sequence, firstSequence);
        save(key, start);
        foldIfDue();
    }

    public void addAtRestart(String virtualHost, String exchange) {
        Key key = new Key(virtualHost, exchange);
        Start start = startFor(key);
        start.endsAtRestart = true;
        save(key, start);
    }

    public void restore(String virtualHost, String exchange, long firstSequence, long definitionId) {
        Start start = starts.computeIfAbsent(new Key(virtualHost, exchange), key -> new Start());
        persistence.undefine(start.definitionId);
        start.definitionId = definitionId;
        if (firstSequence == UNKNOWN) {
            start.endsAtRestart = true;
        } else {
            start.sequence = firstSequence;
        }
    }

    public void restoreHorizon(long firstSequence, long definitionId) {
        persistence.undefine(horizonId);
        horizon = firstSequence;
        horizonId = definitionId;
    }

    /** Ends the histories that the last broker left open. */
    public void onRestart(long firstSequence) {
        starts.forEach((key, start) -> {
            if (start.endsAtRestart) {
                start.endsAtRestart = false;
                start.sequence = firstSequence;
                save(key, start);
            }
        });
        foldIfDue();
    }

    long startOf(String virtualHost, String exchange) {
        Start start = starts.get(new Key(virtualHost, exchange));
        return start == null ? horizon : start.sequence;
    }

    /** Forgets those that change nothing any more, now that retention has deleted all below this sequence. */
    public void prune(long firstSequence) {
        if (horizon <= firstSequence) {
            forget(starts.keySet().stream()
                    .filter(key -> startFor(key).isFinal() && startFor(key).sequence <= firstSequence)
                    .toList());
        }
    }

    private Start startFor(Key key) {
        return starts.computeIfAbsent(key, absent -> {
            Start start = new Start();
            start.sequence = horizon;
            return start;
        });
    }

    private void save(Key key, Start start) {
        long earlier = start.definitionId;
        start.definitionId = persistence.define(DefinitionTables.ofHistory(
                key.virtualHost(), key.exchange(), start.isFinal() ? start.sequence : UNKNOWN));
        persistence.undefine(earlier);
    }

    /** Its records come in such an order that a crash between any two shows no more and no less of a name in use. */
    private void foldIfDue() {
        if (starts.size() <= foldAbove) {
            return;
        }
        Set<Key> inUse = exchanges.get().stream()
                .map(exchange -> new Key(exchange.virtualHost().name(), exchange.name()))
                .collect(Collectors.toSet());
        List<Key> unused = starts.keySet().stream()
                .filter(key -> !inUse.contains(key) && startFor(key).isFinal())
                .toList();
        if (unused.size() > MOST_UNUSED_NAMES / 2) {
            inUse.stream().filter(key -> !starts.containsKey(key)).forEach(key -> save(key, startFor(key)));
            long raised =
                    unused.stream().mapToLong(key -> startFor(key).sequence).reduce(horizon, Math::max);
            restoreHorizon(raised, persistence.define(DefinitionTables.ofHorizon(raised)));
            forget(unused);
            foldAbove = starts.size() + MOST_UNUSED_NAMES;
        } else {
            foldAbove = starts.size() + MOST_UNUSED_NAMES / 2;
        }
    }

    private void forget(List<Key> keys) {
        for (Key key : keys) {
            persistence.undefine(startFor(key).definitionId);
            starts.remove(key);
        }
    }
}
