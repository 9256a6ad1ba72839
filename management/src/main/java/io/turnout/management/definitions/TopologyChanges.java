package io.turnout.management.definitions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.management.json.Fields;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/**
 * Finds the exchanges, queues and bindings of a definitions file that a start must declare: those that are new or
 * edited, those that went away by themselves, and the bindings of whatever it thus creates.
 */
final class TopologyChanges {
    private static final String QUEUE = "queue";
    private static final String EXCHANGE = "exchange";

    private record Name(String virtualHost, String kind, String name) {}

    private final Set<String> earlier;
    private final Set<String> fingerprints = new TreeSet<>();
    private final List<String> warnings;
    private final List<Fields> skipped = new ArrayList<>();
    private final Set<Name> existing = new HashSet<>();
    private final Set<Name> created = new HashSet<>();
    private final Set<Name> leftDeleted = new HashSet<>();

    TopologyChanges(Set<String> earlier, Map<String, TopologySnapshot> layouts, List<String> warnings) {
        this.earlier = earlier;
        this.warnings = warnings;
        layouts.forEach((host, layout) -> {
            layout.exchanges().forEach(exchange -> existing.add(new Name(host, EXCHANGE, exchange.name())));
            layout.queues().forEach(queue -> existing.add(new Name(host, QUEUE, queue.name())));
        });
    }

    /** Tells whether any queue or exchange of the file is there already. */
    boolean anyExists(Fields file) {
        return List.of(EXCHANGE, QUEUE).stream()
                .flatMap(kind -> file.objects(kind + "s").stream().map(entry -> nameOf(entry, kind, "name")))
                .anyMatch(name -> existing.contains(name)
                        && !name.name().isEmpty()
                        && !name.name().startsWith(TopologySnapshot.RESERVED));
    }

    /** Returns the entries that must not be applied. */
    List<Fields> unchanged(Fields file, AccountChanges.Hosts hosts) {
        for (String kind : List.of(EXCHANGE, QUEUE)) {
            file.objects(kind + "s").forEach(entry -> resource(kind, entry, hosts));
        }
        file.objects("bindings").forEach(entry -> binding(entry, hosts));
        return skipped;
    }

    Set<String> fingerprints() {
        return fingerprints;
    }

    private void resource(String kind, Fields entry, AccountChanges.Hosts hosts) {
        Name name = nameOf(entry, kind, "name");
        boolean edited = isEdited(kind, entry);
        boolean missing = !existing.contains(name);
        boolean applied = edited
                || hosts.created().contains(name.virtualHost())
                || (missing && endsByItself(kind, entry) && hosts.existing().contains(name.virtualHost()));
        if (edited && hosts.leftDeleted().contains(name.virtualHost())) {
            warnings.add("the " + kind + " '" + name.name() + "' is left out: its virtual host was deleted");
            applied = false;
        }
        if (missing) {
            (applied ? created : leftDeleted).add(name);
        }
        if (!applied) {
            skipped.add(entry);
        }
    }

    private void binding(Fields entry, AccountChanges.Hosts hosts) {
        Name source = nameOf(entry, EXCHANGE, "source");
        Name destination = nameOf(entry, entry.text("destination_type"), "destination");
        boolean edited = isEdited("binding", entry);
        boolean applied = edited
                || hosts.created().contains(source.virtualHost())
                || (created.contains(source) && isThere(destination))
                || (created.contains(destination) && isThere(source));
        if (edited
                && (hosts.leftDeleted().contains(source.virtualHost())
                        || leftDeleted.contains(source)
                        || leftDeleted.contains(destination))) {
            warnings.add("the binding from '" + source.name() + "' to '" + destination.name()
                    + "' is left out: one of them was deleted");
            applied = false;
        }
        if (!applied) {
            skipped.add(entry);
        }
    }

    private boolean isThere(Name name) {
        return existing.contains(name) || created.contains(name);
    }

    /** Also notes the entry's fingerprint. */
    private boolean isEdited(String kind, Fields entry) {
        String fingerprint = UUID.nameUUIDFromBytes((kind + entry.canonical()).getBytes(UTF_8))
                .toString();
        fingerprints.add(fingerprint);
        return !earlier.contains(fingerprint);
    }

    private static boolean endsByItself(String kind, Fields entry) {
        return !entry.flag("durable", false)
                || entry.flag("auto_delete", false)
                || (kind.equals(QUEUE) && entry.table("arguments").containsKey("x-expires"));
    }

    private static Name nameOf(Fields entry, String kind, String field) {
        return new Name(entry.text("vhost"), kind, entry.text(field));
    }
}
