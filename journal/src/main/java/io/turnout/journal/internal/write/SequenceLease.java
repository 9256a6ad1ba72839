package io.turnout.journal.internal.write;

import io.turnout.engine.spi.EngineAccess;
import io.turnout.journal.internal.store.Gaps;
import io.turnout.journal.internal.store.State;
import java.io.IOException;

/**
 * Keeps on disk a sequence that the engine cannot have reached, at which it starts after a crash. Publishers get only a
 * ring ahead of any reader, so a reader renews this before it reads on. Safe for any thread.
 */
final class SequenceLease {
    private final State state;
    private final EngineAccess engine;
    private volatile long end;

    SequenceLease(State state, EngineAccess engine) {
        this.state = state;
        this.engine = engine;
    }

    static long beyond(long sequence) {
        return (sequence / Gaps.STEP + 1) * Gaps.STEP;
    }

    /** Lets a reader go on up to this position. */
    void coverReading(long position) throws IOException {
        if (position + engine.ringSize() >= end) {
            renew(beyond(position + engine.ringSize()));
        }
    }

    /** Has the next writer go on without a gap, now that the engine has closed. */
    void giveBack() throws IOException {
        state.nextSequence = engine.lastSequence() + 1;
        state.sync();
    }

    private synchronized void renew(long newEnd) throws IOException {
        if (newEnd > end) {
            state.nextSequence = newEnd;
            state.sync();
            end = newEnd;
        }
    }
}
