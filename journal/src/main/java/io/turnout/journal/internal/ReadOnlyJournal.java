package io.turnout.journal.internal;

import io.turnout.journal.JournalException;
import io.turnout.journal.JournalInfo;
import io.turnout.journal.JournalReader;
import io.turnout.journal.Progress;
import io.turnout.journal.Replay;
import io.turnout.journal.Verification;
import io.turnout.journal.internal.chronicle.ChronicleRuntime;
import io.turnout.journal.internal.read.Describer;
import io.turnout.journal.internal.read.PolledTail;
import io.turnout.journal.internal.read.Replays;
import io.turnout.journal.internal.read.StoredTables;
import io.turnout.journal.internal.read.Verifier;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.internal.store.State;
import io.turnout.journal.internal.write.Salvage;
import io.turnout.journal.spi.TableName;
import io.turnout.journal.spi.TableSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A journal opened by someone other than its writer. */
public final class ReadOnlyJournal implements JournalReader, TableSource {
    private final Catalog catalog;
    private final PolledTail tail;
    private final Replays replays;

    private ReadOnlyJournal(Catalog catalog) {
        this.catalog = catalog;
        tail = new PolledTail(catalog);
        replays = new Replays(catalog, tail, null);
        tail.end(); // refuses a later format now
    }

    public static JournalReader open(Path directory) {
        ChronicleRuntime.prepare();
        if (!Files.isDirectory(directory)) {
            throw new JournalException("there is no journal in " + directory + ": "
                    + (Files.exists(directory) ? "it is not a directory" : "no such directory"));
        }
        Catalog catalog = new Catalog(directory, false);
        if (catalog.segments().length == 0 && !Files.exists(State.path(directory))) {
            throw new JournalException("there is no journal in " + directory);
        }
        return new ReadOnlyJournal(catalog);
    }

    @Override
    public Path directory() {
        return catalog.directory();
    }

    @Override
    public Replay replay() {
        return replays.plan();
    }

    @Override
    public JournalInfo info() {
        tail.end();
        return Describer.describe(catalog);
    }

    @Override
    public Verification verify(Progress progress) {
        tail.end();
        return new Verifier(catalog, new Verifier.Visitor() {}).verify(progress);
    }

    @Override
    public Verification salvage(Path target, Progress progress) {
        tail.end();
        return Salvage.copy(catalog, target, progress);
    }

    @Override
    public Map<String, byte[]> readTable(TableName name) {
        tail.end();
        return StoredTables.read(catalog).table(name);
    }

    @Override
    public void close() {
        tail.close();
        replays.stop();
    }
}
