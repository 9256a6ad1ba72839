package io.turnout.journal.internal.write;

import io.turnout.journal.JournalException;
import io.turnout.journal.spi.Table;
import io.turnout.journal.spi.TableName;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** One table, as the module that owns it sees it. */
final class OwnedTable implements Table {
    private final TableName name;
    private final Tables tables;
    private final Disk disk;
    private final Watermarks marks;

    OwnedTable(TableName name, Shared shared) {
        this.name = name;
        tables = shared.tables();
        disk = shared.disk();
        marks = shared.marks();
    }

    @Override
    public Map<String, byte[]> read() {
        return tables.read(name);
    }

    @Override
    public long write(Map<String, byte[]> puts, Set<String> removals) {
        disk.checkRoom(bytesOf(puts));
        return tables.write(name, puts, removals);
    }

    @Override
    public long replace(Map<String, byte[]> all) {
        disk.checkRoom(bytesOf(all));
        return tables.replace(name, all);
    }

    @Override
    public boolean awaitCommitted(long ticket, Duration timeout) throws InterruptedException {
        boolean committed =
                marks.await(marks.synced, Watermarks.Level::hasTicket, ticket, TimeUnit.NANOSECONDS.convert(timeout));
        if (!committed && marks.hasEnded()) {
            throw new JournalException(
                    "the change will not reach the disk, as the journal has stopped", marks.failure());
        }
        return committed;
    }

    private static long bytesOf(Map<String, byte[]> entries) {
        return entries.values().stream().mapToLong(value -> value.length).sum();
    }
}
