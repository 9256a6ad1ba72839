package io.turnout.journal.internal.format;

import io.turnout.journal.JournalException;
import java.nio.file.Path;

/**
 * What format 2 has room for, and this release does not implement. Each is a bit in the state, and in the header of a
 * batch that cannot be read without it. They are refused by name, and never taken for damage.
 */
public enum Feature {
    COMPRESSION(0, "compressed batches"),
    EVENT_GROUPS(1, "groups of events that span batches"),
    SEQUENCE_RESERVATIONS(2, "sequence reservations"),
    REPLICATION(16, "replication"),
    KEY_INDEX(17, "a key index"),
    SNAPSHOTS(18, "snapshots");

    /** The higher bits concern a writer alone, so a reader may ignore them. */
    private static final int NEEDED_TO_READ = 0xFFFF;

    private final int bit;
    private final String description;

    Feature(int bit, String description) {
        this.bit = bit;
        this.description = description;
    }

    public static void checkReadable(int features, Path where) {
        checkWritable(features & NEEDED_TO_READ, where);
    }

    public static void checkWritable(int features, Path where) {
        if (features != 0) {
            throw refusal(describe(Integer.numberOfTrailingZeros(features)), where);
        }
    }

    /** Refuses a record of a kind that this release does not know. */
    public static JournalException unknownRecord(int kind, Path where) {
        return refusal(
                kind == Format.SEQUENCE_RESERVATION ? SEQUENCE_RESERVATIONS.description : "records of kind " + kind,
                where);
    }

    private static String describe(int bit) {
        for (Feature feature : values()) {
            if (feature.bit == bit) {
                return feature.description;
            }
        }
        return "feature " + bit + " of format " + Format.VERSION;
    }

    static JournalException refusal(String what, Path where) {
        return new JournalException(where + " uses " + what + ", which this release of Turnout does not support");
    }
}
