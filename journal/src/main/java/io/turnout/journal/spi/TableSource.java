package io.turnout.journal.spi;

import java.util.Map;

/** What {@link Table#read(io.turnout.journal.JournalReader, TableName)} needs of a journal. */
public interface TableSource {
    Map<String, byte[]> readTable(TableName name);
}
