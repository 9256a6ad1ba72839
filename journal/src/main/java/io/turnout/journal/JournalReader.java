package io.turnout.journal;

import io.turnout.journal.internal.ReadOnlyJournal;
import java.nio.file.Path;

/** Reads a journal, which another process may be writing. Safe for any thread. */
public interface JournalReader extends AutoCloseable {
    /**
     * Opens a journal without changing or locking it.
     *
     * @throws JournalException if the directory holds none, or a JVM flag is missing
     */
    static JournalReader open(Path directory) {
        return ReadOnlyJournal.open(directory);
    }

    Path directory();

    /** Starts to describe a replay, by default of every event that is kept. */
    Replay replay();

    JournalInfo info();

    /** Checks every event and record against its checksum, and lists all damage. */
    Verification verify(Progress progress);

    /**
     * Copies all that is intact to a new journal, and lists the damage that it left behind.
     *
     * @param target a directory that is empty or does not exist
     */
    Verification salvage(Path target, Progress progress);

    /** Ends the replays that are running. */
    @Override
    void close();
}
