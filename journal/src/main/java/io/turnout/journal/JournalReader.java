package io.turnout.journal;

import java.nio.file.Path;

/** Reads a journal, which another process may be writing. Safe for any thread. */
public interface JournalReader extends AutoCloseable {
    Path directory();

    /** Starts to describe a replay, by default of every event that is kept. */
    Replay replay();

    JournalInfo info();

    /** Checks every byte against its checksum, and lists all damage. */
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
