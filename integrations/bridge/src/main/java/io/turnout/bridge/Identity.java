package io.turnout.bridge;

import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.Journal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * What tells one bridge from all others, kept beside its journal. A name is not enough: two servers may run the same
 * configuration, and a new journal uses its sequences anew.
 *
 * @param afterSequence the journal's end when the bridge first started; it forwards only what came later
 */
record Identity(String id, long afterSequence) {
    /** The header that lists the ids of the bridges that an event has crossed, so that it crosses none twice. */
    private static final String VIA_HEADER = "x-turnout-via";

    private static final Pattern STORED = Pattern.compile("(\\S+) (-?\\d{1,18})\\s*");

    static Identity of(String name, Journal journal) {
        Path file = journal.directory().resolve(name + ".bridge");
        try {
            if (!Files.exists(file)) {
                journal.sync();
                String id = name + "-" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
                PrivateFiles.write(file, id + " " + journal.syncedSequence() + "\n");
            }
            var stored = STORED.matcher(Files.readString(file));
            if (!stored.matches()) {
                throw new IOException(file + " is damaged: it should hold an id and a sequence");
            }
            return new Identity(stored.group(1), Long.parseLong(stored.group(2)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while the journal synced", e);
        }
    }

    /** Returns the name of the broker's queue that collects an inbound pattern. */
    String queueFor(String pattern) {
        return "turnout." + id + "." + pattern.replace("*", "_any").replace("#", "_all");
    }

    /**
     * Fills the builder with an event's properties as they are on the far side of this bridge, or returns false if it
     * has crossed before.
     */
    boolean cross(EventProperties properties, PropertiesBuilder crossed) {
        Field header = properties.headers().get(VIA_HEADER);
        String via = header == null ? "" : header.toObject() + " ";
        if (via.contains(id)) {
            return false;
        }
        // A user-id names a login on the side that it came from, and the other would refuse it or wrongly trust it.
        crossed.from(properties).remove(Property.USER_ID).header(VIA_HEADER, via.isEmpty() ? id : via + id);
        crossed.persistent(true); // or a durable queue beyond would lose it at a restart
        return true;
    }
}
