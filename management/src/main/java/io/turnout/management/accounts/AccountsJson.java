package io.turnout.management.accounts;

import io.turnout.broker.PasswordHash;
import io.turnout.broker.User;
import io.turnout.management.json.Document;
import io.turnout.management.json.Fields;
import io.turnout.management.json.StrictJson;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a roster has stored, as the account sections of a definitions file. It is the format of both file and records. */
final class AccountsJson {
    private static final String GUEST_DELETED = "guest_deleted";
    private static final String IMPORTED = "imported";
    private static final String FORMAT = "turnout_accounts_format";
    private static final int VERSION = 1;
    static final String EMPTY = "{\"" + FORMAT + "\":" + VERSION + "}";

    private AccountsJson() {}

    /** @param source is named in an error */
    static Roster read(byte[] content, Object source) throws IOException {
        Roster roster = Roster.empty();
        try {
            Fields stored = StrictJson.read(content);
            long version = stored.number(FORMAT, 1, Integer.MAX_VALUE);
            if (version != VERSION) {
                throw stored.fault(FORMAT, "this Turnout reads format " + VERSION + ", not " + version);
            }
            AccountsReader.mergeStored(stored, roster);
            roster.guestDeleted = stored.flag(GUEST_DELETED, false);
            Fields imported = stored.object(IMPORTED);
            roster.imported = stored.has(IMPORTED)
                    ? imported.names().stream()
                            .collect(Collectors.toMap(key -> key, key -> imported.value(key, PasswordHash::parse)))
                    : null;
        } catch (IllegalArgumentException e) {
            throw new IOException(source + ": " + e.getMessage(), e);
        }
        return roster;
    }

    static Document all(Roster roster) {
        return users(roster.storedUsers.values())
                .withAll(hosts(roster, roster.storedHosts.keySet()))
                .withAll(marks(roster));
    }

    static Document users(Collection<User> users) {
        return Document.of(FORMAT, VERSION)
                .with("users", users.stream().map(AccountsWriter::user).toList())
                .with(
                        "permissions",
                        users.stream().flatMap(AccountsJson::ownPermissions).toList())
                .with(
                        "topic_permissions",
                        users.stream()
                                .flatMap(user -> AccountsWriter.topicPermissions(
                                        user, user.topicPermissions().keySet()))
                                .toList());
    }

    static Document hosts(Roster roster, Collection<String> names) {
        return Document.of(FORMAT, VERSION)
                .with(
                        "vhosts",
                        names.stream()
                                .map(name -> AccountsWriter.host(roster, name))
                                .toList());
    }

    /** Returns what belongs to no one user or virtual host. */
    static Document marks(Roster roster) {
        Document marks = Document.of(FORMAT, VERSION).with(GUEST_DELETED, roster.guestDeleted);
        if (roster.imported != null) {
            Map<String, String> encoded = new TreeMap<>();
            roster.imported.forEach((key, fingerprint) -> encoded.put(key, fingerprint.encoded()));
            marks.put(IMPORTED, encoded);
        }
        return marks;
    }

    /** Replay is always stated, or reading would take it from the permissions for any virtual host. */
    private static Stream<Document> ownPermissions(User user) {
        return AccountsWriter.permissions(user, user.permissions().keySet())
                .map(grant -> grant.with("replay", grant.containsKey("replay")));
    }
}
