package io.turnout.journal.spi;

import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.JournalException;
import io.turnout.journal.JournalReader;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/**
 * A small map that is kept as records in the log, and in memory. The journal copies it forward by itself, so it outlives
 * retention whoever has the directory open. Its owner defines and versions the values. Safe for any thread.
 */
public interface Table {
    /**
     * Reads a table from the files, without the writer's lock. It is empty in format 1.
     *
     * @throws JournalDamagedException if damage may have cost it a change
     */
    static Map<String, byte[]> read(JournalReader journal, TableName name) {
        if (journal instanceof TableSource source) {
            return source.readTable(name);
        }
        throw new IllegalArgumentException(
                "cannot read the tables of a " + journal.getClass().getName());
    }

    /**
     * Returns a copy, with the changes that are not yet committed.
     *
     * @throws JournalDamagedException if damage may have cost it a change before a salvage, until {@link #replace}
     */
    Map<String, byte[]> read();

    /**
     * Makes changes that a crash keeps all or none of, and returns their record's ticket. It does not wait.
     *
     * @throws JournalException with nothing changed, if the disk has no room, the journal has closed or failed, or
     *     {@link #read()} would throw
     */
    long write(Map<String, byte[]> puts, Set<String> removals);

    /** As {@link #write}, for all that the table holds. It also mends a table that damage has hit. */
    long replace(Map<String, byte[]> all);

    /**
     * Tells whether the record was committed before the time was up.
     *
     * @throws JournalException if it never will be
     */
    boolean awaitCommitted(long ticket, Duration timeout) throws InterruptedException;
}
