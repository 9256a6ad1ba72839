package io.turnout.journal.internal.write;

import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.Matches;
import io.turnout.engine.spi.RingReader;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that takes over the recorder's place in the ring when a journal closes and its engine goes on. It renews
 * the lease of sequences, and counts the events that would have been recorded.
 */
final class LeaseKeeper extends Worker implements RingReader.Visitor {
    private static final long NAP_NANOS = 50_000;

    private final EngineAccess engine;
    private final SequenceLease lease;
    private final RingReader ring;
    private final RecordFilter filter;
    private final Path directory;
    private volatile long missed;
    private volatile boolean reading = true;

    LeaseKeeper(EngineAccess engine, Options options, SequenceLease lease, RingReader ring) {
        super("turnout-journal-lease", options.directory(), new Watermarks());
        this.engine = engine;
        this.lease = lease;
        this.ring = ring;
        filter = new RecordFilter(options.patterns());
        directory = options.directory();
    }

    /** Returns the count, once it covers every event that has its sequence. */
    long missed() {
        long last = engine.lastSequence();
        while (reading && ring.position() < last && !isCurrentThread()) {
            LockSupport.parkNanos(NAP_NANOS);
        }
        return missed;
    }

    @Override
    @SuppressWarnings("NonAtomicVolatileUpdate") // only this thread writes
    public void onEvent(EventView event, Matches matches) {
        if (filter.accepts(event, matches) && ++missed == 1) {
            warn("is closed, and misses event " + event.sequence() + " and all later ones");
        }
    }

    @Override
    void step() throws IOException {
        int read = poll();
        if (read == 0 && ring.wakeOnNextEvent()) {
            LockSupport.park(this);
        } else if (read < Recorder.POLL_LIMIT) {
            LockSupport.parkNanos(NAP_NANOS);
        }
    }

    @Override
    void finish() throws IOException {
        while (poll() > 0) {
            Thread.onSpinWait();
        }
        leaveRing();
        if (missed > 0) {
            warn("was closed before its engine, and missed " + missed + (missed == 1 ? " event" : " events"));
        }
    }

    @Override
    void afterFailure() {
        leaveRing();
    }

    private int poll() throws IOException {
        lease.coverReading(ring.position() + Recorder.POLL_LIMIT);
        return ring.poll(this, Recorder.POLL_LIMIT);
    }

    private void leaveRing() {
        reading = false;
        ring.close();
    }

    private void warn(String what) {
        Log.LOG.log(Level.WARNING, "the journal in " + directory + " " + what);
    }
}
