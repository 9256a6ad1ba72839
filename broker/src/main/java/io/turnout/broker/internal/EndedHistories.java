package io.turnout.broker.internal;

import java.util.HashMap;
import java.util.Map;

/** For each exchange that was deleted, where the events of any later one of that name begin. */
final class EndedHistories {
    private record Key(String virtualHost, String exchange) {}

    private record Start(long sequence, long definitionId) {}

    private final Definitions definitions;
    private final Map<Key, Start> starts = new HashMap<>();

    EndedHistories(Definitions definitions) {
        this.definitions = definitions;
    }

    void add(String virtualHost, String exchange, long firstSequence) {
        restore(
                virtualHost,
                exchange,
                firstSequence,
                definitions.add(Definitions.ofHistory(virtualHost, exchange, firstSequence)));
    }

    void restore(String virtualHost, String exchange, long firstSequence, long definitionId) {
        Start earlier = starts.put(new Key(virtualHost, exchange), new Start(firstSequence, definitionId));
        if (earlier != null) {
            definitions.remove(earlier.definitionId());
        }
    }

    long startOf(String virtualHost, String exchange) {
        Start start = starts.get(new Key(virtualHost, exchange));
        return start == null ? 0 : start.sequence();
    }

    /** Forgets those that hide nothing any more, now that retention has deleted all below this sequence. */
    void prune(long firstSequence) {
        starts.values().removeIf(start -> {
            boolean spent = start.sequence() <= firstSequence;
            if (spent) {
                definitions.remove(start.definitionId());
            }
            return spent;
        });
    }
}
