package io.turnout.journal.internal.write;

import java.nio.file.Path;
import java.time.Clock;
import java.util.List;

/**
 * A writer's settings, already checked.
 *
 * @param retainBytes {@link Long#MAX_VALUE} for no limit
 * @param retainMillis {@link Long#MAX_VALUE} for no limit
 * @param patterns which keys to record, or none for all
 */
public record Options(
        Path directory,
        long retainBytes,
        long retainMillis,
        int fileBytes,
        long minFreeBytes,
        long syncIntervalNanos,
        List<String> patterns,
        Clock clock) {
    /** Chronicle's index covers a file of this size even if every batch is as small as can be. */
    public static final int MAX_FILE_BYTES = 256 << 20;

    public static final int MIN_FILE_BYTES = 1 << 20;
    public static final long LOWEST_FLOOR_BYTES = 16 << 20;

    private static final int FILES_IN_HISTORY = 8;

    /** Returns the size of file that suits a journal of this size. */
    public static int fileBytesWithin(long journalBytes) {
        return (int) Math.max(MIN_FILE_BYTES, Math.min(MAX_FILE_BYTES, journalBytes / FILES_IN_HISTORY));
    }

    /** Tells whether retention may delete anything at all. */
    boolean hasLimit() {
        return retainBytes != Long.MAX_VALUE || retainMillis != Long.MAX_VALUE;
    }

    public static long checkFloor(long bytes) {
        if (bytes < LOWEST_FLOOR_BYTES) {
            throw new IllegalArgumentException(
                    "the floor of free space must be at least 16 MiB, not " + bytes + " bytes");
        }
        return bytes;
    }
}
