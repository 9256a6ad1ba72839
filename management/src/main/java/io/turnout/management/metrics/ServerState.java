package io.turnout.management.metrics;

import io.turnout.engine.Engine;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.FileExtent;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.management.scan.Scanner;
import io.turnout.transport.common.BrokerLoop;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the console and the metrics both read of a server. Reading may wait, so keep it off the event loop. */
public final class ServerState {
    private final Engine engine;
    private final @Nullable Journal journal;
    private final BrokerLoop loop;
    private final long sequenceAtStart;
    private @Nullable Latencies latencies;

    /**
     * A journal as it stands.
     *
     * @param unsynced how many of the engine's events are not yet known to be on disk
     */
    public record JournalStatus(long bytes, int files, long events, long unsynced) {}

    public ServerState(Engine engine, @Nullable Journal journal, BrokerLoop loop, long sequenceAtStart) {
        this.engine = engine;
        this.journal = journal;
        this.loop = loop;
        this.sequenceAtStart = sequenceAtStart;
    }

    public Engine engine() {
        return engine;
    }

    public EngineAccess access() {
        return EngineAccess.of(engine);
    }

    public @Nullable JournalAccess journal() {
        return journal == null ? null : JournalAccess.of(journal);
    }

    public BrokerLoop loop() {
        return loop;
    }

    public Scanner scanner() {
        return new Scanner(loop);
    }

    public List<String> virtualHosts() {
        return engine.virtualHosts().stream().map(VirtualHost::name).sorted().toList();
    }

    /** Returns how many events the engine has taken, from any interface, since the server started. */
    public long events() {
        return access().lastSequence() - sequenceAtStart;
    }

    /** The first call starts the sampling, so a server that nobody watches pays nothing for it. */
    public synchronized Latencies latencies() {
        if (latencies == null) {
            Latencies sink = new Latencies();
            latencies = loop.call(broker -> {
                broker.sampleLatency(sink);
                return sink;
            });
        }
        return latencies;
    }

    public @Nullable JournalStatus journalStatus() {
        if (journal == null) {
            return null;
        }
        List<FileExtent> files = JournalAccess.of(journal).files();
        return new JournalStatus(
                files.stream().mapToLong(FileExtent::bytes).sum(),
                files.size(),
                files.stream().mapToLong(FileExtent::events).sum(),
                Math.max(0, access().lastSequence() - journal.syncedSequence()));
    }
}
