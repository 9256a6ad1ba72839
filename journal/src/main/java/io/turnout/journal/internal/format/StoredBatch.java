package io.turnout.journal.internal.format;

import io.turnout.journal.JournalDamagedException;

/** A batch in a file, whose parts are copied out and checked when they are asked for. Damage is thrown. */
public interface StoredBatch {
    Span span();

    /** Returns the number of the dictionary that gave its keys their ids, which is 0 in format 1. */
    int dictionary();

    int dataBytes();

    int tableBytes();

    /** Returns the damage of a part that passes its checksum and yet makes no sense. */
    JournalDamagedException damage(long afterSequence, String cause);

    /** Returns the buffer, or a longer one, with the table in it after room for the data. */
    byte[] readTable(byte[] buffer);

    /**
     * Fills in whole blocks of the data, in the buffer that has the table.
     *
     * @param afterSequence the event before the one that needs them, by which damage is placed
     * @return where the last of them ends, which is at least {@code to}
     */
    int readData(byte[] buffer, int fromBlockStart, int to, long afterSequence);
}
