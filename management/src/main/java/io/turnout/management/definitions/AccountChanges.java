package io.turnout.management.definitions;

import io.turnout.broker.PasswordHash;
import io.turnout.broker.User;
import io.turnout.management.accounts.Roster;
import io.turnout.management.json.Fields;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the virtual hosts, users and permissions of a definitions file that are new or edited since its last import.
 * Their fingerprints are salted, since an entry may hold a password.
 */
final class AccountChanges {
    private final Roster roster;
    private final Hosts hosts;
    private final List<String> warnings;

    /** Null takes every entry as imported already. */
    private final @Nullable Map<String, PasswordHash> earlier;

    private final Map<String, PasswordHash> fingerprints = new TreeMap<>();
    private final List<Fields> skipped = new ArrayList<>();
    private final Set<String> newUsers = new HashSet<>();
    private final Set<String> deletedUsers = new HashSet<>();
    private final List<Consumer<Roster>> afterwards = new ArrayList<>();

    /** What becomes of each virtual host that is missing, for the entries that name it. */
    record Hosts(Set<String> existing, Set<String> created, Set<String> leftDeleted) {
        Hosts(Set<String> existing) {
            this(existing, new HashSet<>(), new HashSet<>());
        }
    }

    AccountChanges(Roster roster, @Nullable Map<String, PasswordHash> earlier, Hosts hosts, List<String> warnings) {
        this.roster = roster;
        this.earlier = earlier;
        this.hosts = hosts;
        this.warnings = warnings;
    }

    /** Returns the entries that must not be applied. */
    List<Fields> unchanged(Fields file) {
        grouped(file, "vhosts", "name").forEach(this::host);
        grouped(file, "users", "name").forEach(this::user);
        grouped(file, "permissions", "user", "vhost").forEach(this::grant);
        grouped(file, "topic_permissions", "user", "vhost", "exchange").forEach(this::grant);
        return skipped;
    }

    /** Is called once the other entries are in the roster. */
    void finish() {
        afterwards.forEach(step -> step.accept(roster));
        roster.setImported(fingerprints);
    }

    private void host(String key, List<Fields> entries) {
        String name = entries.get(0).text("name");
        boolean missing = !hosts.existing().contains(name);
        boolean applied = isEdited(key, content(entries)) || (earlier == null && missing);
        if (missing) {
            (applied ? hosts.created() : hosts.leftDeleted()).add(name);
        }
        skipUnless(applied, entries);
    }

    private void user(String key, List<Fields> entries) {
        String name = entries.get(0).text("name");
        String tagsKey = key + " tags";
        if (isConfigured(name, key, tagsKey)) {
            return;
        }
        Fields last = entries.get(entries.size() - 1);
        boolean password = isEdited(key, last.canonical("tags"));
        boolean tags = isEdited(tagsKey, last.words("tags").toString());
        User before = roster.find(name).orElse(null);
        if (before == null) {
            (password || tags ? newUsers : deletedUsers).add(name);
        } else if (password != tags) {
            afterwards.add(merged -> {
                User after = merged.find(name).orElseThrow();
                merged.put(password ? after.withTags(before.tags()) : after.withPassword(before.password()));
            });
        }
        skipUnless(password || tags, entries);
    }

    private void grant(String key, List<Fields> entries) {
        String user = entries.get(0).text("user");
        String host = entries.get(0).text("vhost");
        boolean configured = isConfigured(user, key);
        boolean edited = !configured && isEdited(key, content(entries));
        if (deletedUsers.contains(user) || hosts.leftDeleted().contains(host)) {
            if (edited) {
                warnings.add("a permission of '" + user + "' in '" + host + "' is left out: one of them was deleted");
            }
            skipped.addAll(entries);
        } else if (!configured) {
            // A recreated user needs its unedited topic permissions too, or it would be allowed every key.
            boolean bothExist = (newUsers.contains(user) || roster.find(user).isPresent())
                    && (hosts.existing().contains(host)
                            || hosts.created().contains(host)
                            || host.equals(User.ANY_VIRTUAL_HOST));
            skipUnless(
                    edited
                            || (bothExist
                                    && (newUsers.contains(user)
                                            || hosts.created().contains(host))),
                    entries);
        }
    }

    /** The import leaves such a user alone, so what was last applied to the stored one of that name still stands. */
    private boolean isConfigured(String user, String... keys) {
        if (roster.sourceOf(user) != Roster.Source.CONFIG) {
            return false;
        }
        for (String key : keys) {
            PasswordHash fingerprint = earlier == null ? null : earlier.get(key);
            if (fingerprint != null) {
                fingerprints.put(key, fingerprint);
            }
        }
        return true;
    }

    /** Also notes the entry's fingerprint. */
    private boolean isEdited(String key, String content) {
        PasswordHash fingerprint = earlier == null ? null : earlier.get(key);
        if (fingerprint != null && fingerprint.matches(content)) {
            fingerprints.put(key, fingerprint);
            return false;
        }
        fingerprints.put(key, PasswordHash.of(content));
        return earlier != null;
    }

    private void skipUnless(boolean applied, List<Fields> entries) {
        if (!applied) {
            skipped.addAll(entries);
        }
    }

    private static String content(List<Fields> entries) {
        return entries.stream().map(Fields::canonical).collect(Collectors.joining());
    }

    /** A file may list one thing twice. */
    private static Map<String, List<Fields>> grouped(Fields file, String section, String... identity) {
        return file.objects(section).stream()
                .collect(Collectors.groupingBy(entry -> Stream.of(identity)
                        .map(field -> TopologyJson.escape(entry.text(field)))
                        .collect(Collectors.joining(" ", section + " ", ""))));
    }
}
