package io.turnout.journal.internal.write;

import io.turnout.journal.internal.store.State;
import java.io.IOException;

/**
 * Keeps on disk a sequence that the engine cannot have reached, at which it starts after a crash. Publishers get only a
 * ring ahead of the recorder, so the recorder renews this before it reads on.
 */
final class SequenceLease {
    private static final long STEP = 100_000_000;

    private SequenceLease() {}

    static long beyond(long sequence) {
        return (sequence / STEP + 1) * STEP;
    }

    static void cover(State state, long sequence) throws IOException {
        if (sequence >= state.nextSequence) {
            state.nextSequence = beyond(sequence);
            state.sync();
        }
    }
}
