package io.turnout.management.accounts;

import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.spi.Table;
import io.turnout.management.json.StrictJson;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The accounts as rows of a table in the journal: one for each user, one for each virtual host, and one for the rest. One
 * thread uses it at a time.
 */
final class AccountRecords {
    private static final String MARKS = "marks";

    private final Table table;
    private boolean replacesAll;
    private long ticket;

    AccountRecords(Table table) {
        this.table = table;
    }

    /** Returns the accounts of these rows or, if a file waits to replace them, of that. Only a file can stand in for damage. */
    static Roster read(Supplier<Map<String, byte[]>> rows, AccountsFile.@Nullable Content waiting) throws IOException {
        Roster committed;
        try {
            committed = decode(rows.get());
        } catch (JournalDamagedException e) {
            if (waiting == null) {
                throw new IOException(
                        "the stored users cannot be trusted: " + e.getMessage()
                                + ". In a salvaged copy of the journal, replace"
                                + " them with an accounts.json from 'turnout user export', or with one that holds only "
                                + AccountsJson.EMPTY,
                        e);
            }
            committed = Roster.empty();
            committed.guestDeleted = true; // for all that is known
        }
        return waiting == null ? committed : waiting.roster().inPlaceOf(committed);
    }

    /** As {@link #read}, for the server that will write the result. */
    Roster open(AccountsFile.@Nullable Content waiting) throws IOException {
        replacesAll = waiting != null;
        return read(table::read, waiting);
    }

    /** Appends the rows that differ as one record, and returns the ticket of the last record. */
    long write(Roster roster) {
        Map<String, byte[]> rows = encode(roster);
        if (replacesAll) {
            ticket = table.replace(rows);
            replacesAll = false;
            return ticket;
        }
        Map<String, byte[]> written = table.read();
        Set<String> removals = new HashSet<>(written.keySet());
        removals.removeAll(rows.keySet());
        rows.entrySet().removeIf(row -> Arrays.equals(row.getValue(), written.get(row.getKey())));
        if (!rows.isEmpty() || !removals.isEmpty()) {
            ticket = table.write(rows, removals);
        }
        return ticket;
    }

    /** Returns the size of the rows, which is more than that of the same accounts in one document. */
    long bytes() {
        return replacesAll
                ? 0
                : table.read().values().stream().mapToLong(row -> row.length).sum();
    }

    private static Roster decode(Map<String, byte[]> rows) throws IOException {
        Roster roster = Roster.empty();
        for (Map.Entry<String, byte[]> row : rows.entrySet()) {
            Roster part = AccountsJson.read(row.getValue(), "the journal's record of " + row.getKey());
            roster.storedUsers.putAll(part.storedUsers);
            roster.storedHosts.putAll(part.storedHosts);
            if (row.getKey().equals(MARKS)) {
                roster.guestDeleted = part.guestDeleted;
                roster.imported = part.imported;
            }
        }
        return roster;
    }

    private static Map<String, byte[]> encode(Roster roster) {
        Map<String, byte[]> rows = new HashMap<>();
        roster.storedUsers.forEach(
                (name, user) -> rows.put("user " + name, StrictJson.write(AccountsJson.users(List.of(user)))));
        for (String name : roster.storedHosts.keySet()) {
            rows.put("vhost " + name, StrictJson.write(AccountsJson.hosts(roster, List.of(name))));
        }
        rows.put(MARKS, StrictJson.write(AccountsJson.marks(roster)));
        return rows;
    }
}
