package io.turnout.management.definitions;

import io.turnout.broker.PasswordHash;
import io.turnout.broker.PeerText;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.spi.PrivateFiles;
import io.turnout.management.accounts.Roster;
import io.turnout.management.json.Fields;
import io.turnout.management.json.StrictJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Imports a file as a server starts, but for the entries that an earlier start imported. The accounts' fingerprints are
 * saved in one step with the accounts; the topology's have a file of their own, written once it is on disk.
 */
public final class DefinitionsFile {
    private static final String RECORD = "imported-topology.json";
    private static final String FINGERPRINTS = "fingerprints";
    private static final String GUEST = "guest";

    private final Definitions server;
    private final Fields file;
    private final List<String> warnings = new ArrayList<>();
    private final Map<String, TopologySnapshot> layouts;
    private final TopologyChanges topology;

    private DefinitionsFile(Definitions server, Fields file, Set<String> imported) {
        this.server = server;
        this.file = file;
        layouts = server.layouts();
        topology = new TopologyChanges(imported, layouts, warnings);
    }

    /** With no data directory nothing was kept, so all of the file is imported. */
    public static void load(Definitions server, Path file, @Nullable Path data) {
        try {
            Path record = data == null ? null : data.resolve(RECORD);
            Set<String> earlier = record != null && Files.exists(record) ? read(record) : Set.of();
            Set<String> imported = importFrom(file, server, earlier);
            if (record != null && !imported.equals(earlier)) {
                PrivateFiles.write(record, StrictJson.writeIndented(Map.of(FINGERPRINTS, imported)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Set<String> read(Path record) throws IOException {
        try {
            return Set.copyOf(StrictJson.read(Files.readAllBytes(record)).words(FINGERPRINTS));
        } catch (IllegalArgumentException e) {
            throw new IOException(
                    record + ": " + e.getMessage() + "; delete it to declare all of the definitions again", e);
        }
    }

    private static Set<String> importFrom(Path file, Definitions server, Set<String> earlier) throws IOException {
        try {
            if (Files.isDirectory(file)) { // the JDK's own message leaves the name out
                throw new IllegalArgumentException("a directory, not a JSON file");
            }
            Fields definitions = StrictJson.read(Files.readAllBytes(file));
            Sections.check(definitions, false);
            DefinitionsFile start = new DefinitionsFile(server, definitions, earlier);
            server.commit(definitions, start.warnings, start::applyChanges);
            return start.topology.fingerprints();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ": " + PeerText.forLog(String.valueOf(e.getMessage())), e);
        }
    }

    private void applyChanges(Roster roster) {
        Map<String, PasswordHash> earlier = roster.imported();
        if (earlier == null && wasImportedInto(roster)) {
            warnings.add("the stored users have no record of their last import, so they and their permissions stay as"
                    + " they are; to apply the file's, POST it to /api/definitions");
        } else if (earlier == null) {
            earlier = Map.of();
        }
        if (file.hasContent("users") && roster.sourceOf(GUEST) == Roster.Source.DEFAULT) {
            roster.remove(GUEST); // as in RabbitMQ
        }
        AccountChanges.Hosts hosts = new AccountChanges.Hosts(layouts.keySet());
        AccountChanges accounts = new AccountChanges(roster, earlier, hosts, warnings);
        List<Fields> unchanged = new ArrayList<>(accounts.unchanged(file));
        unchanged.addAll(topology.unchanged(file, hosts));
        server.merge(file.without(unchanged), null, roster, warnings);
        accounts.finish();
    }

    /** Looks for the traces of an import that left no fingerprints. */
    private boolean wasImportedInto(Roster roster) {
        if (!file.hasContent("users")) {
            return hasAnyTopology(roster);
        }
        if (roster.sourceOf(GUEST) == Roster.Source.DEFAULT && !roster.isGuestDeleted()) {
            return false; // importing users would have removed it
        }
        boolean onlyAccounts = !file.hasContent("queues") && !file.hasContent("exchanges");
        // With none of its users left, only guest's absence tells of an import: clients declare topology too.
        return file.objects("users").stream()
                        .anyMatch(user -> roster.sourceOf(user.text("name")) == Roster.Source.STORED)
                || (roster.isGuestDeleted() && (onlyAccounts || hasAnyTopology(roster)));
    }

    private boolean hasAnyTopology(Roster roster) {
        return topology.anyExists(file)
                || file.objects("vhosts").stream()
                        .map(host -> host.text("name"))
                        .anyMatch(host -> !host.equals(VirtualHost.DEFAULT)
                                && roster.findHost(host).isPresent());
    }
}
