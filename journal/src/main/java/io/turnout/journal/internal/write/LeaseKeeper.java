package io.turnout.journal.internal.write;

import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.RingReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** The thread that takes the lease over from the recorder, when a journal closes and its engine goes on. */
final class LeaseKeeper extends Worker {
    private static final long NAP_NANOS = 50_000;
    private static final RingReader.Visitor IGNORE = (event, matches) -> {};

    private final SequenceLease lease;
    private final RingReader ring;

    /** Opens a reader, and so throws {@link IllegalStateException} if the engine is closing. */
    LeaseKeeper(EngineAccess engine, SequenceLease lease, Path directory) {
        super("turnout-journal-lease", directory, new Watermarks());
        this.lease = lease;
        ring = engine.openReader("closed journal", this::wake);
    }

    /** Covers all that publishers can reach once the recorder no longer holds them back. */
    void cover() throws IOException {
        lease.coverReading(ring.position() + Recorder.POLL_LIMIT);
    }

    @Override
    void step() throws IOException {
        cover();
        int read = ring.poll(IGNORE, Recorder.POLL_LIMIT);
        if (read == 0 && ring.wakeOnNextEvent()) {
            LockSupport.park(this);
        } else if (read < Recorder.POLL_LIMIT) {
            LockSupport.parkNanos(NAP_NANOS);
        }
    }

    @Override
    void finish() {
        ring.close();
    }

    @Override
    void afterFailure() {
        ring.close();
    }
}
