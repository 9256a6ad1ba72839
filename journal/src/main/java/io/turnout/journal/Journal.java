package io.turnout.journal;

import java.time.Duration;
import java.util.List;

/** Records every event of one engine in a directory, and replays them. Safe for any thread. */
public interface Journal extends JournalReader {
    /** Returns the sequence up to which everything is written, and so survives the death of this process. */
    long writtenSequence();

    /** Returns the sequence up to which everything is on disk, and so survives a power failure. */
    long syncedSequence();

    /**
     * Waits until every event up to this sequence is on disk. Callers that wait together share one sync.
     *
     * @throws JournalException if the journal has failed or closed short of it
     */
    void awaitSynced(long sequence) throws InterruptedException;

    /** As {@link #awaitSynced(long)}, but returns false once the timeout has passed. */
    boolean awaitSynced(long sequence, Duration timeout) throws InterruptedException;

    /** Waits until every event published so far is on disk. */
    void sync() throws InterruptedException;

    /** Returns the cursor of this name. A new one stands before the oldest event. */
    NamedCursor cursor(String name);

    List<NamedCursor> cursors();

    /** Tells whether free space is under the floor. Publishers are held back soon after that. */
    boolean isDiskShort();

    /** Changes the floor of free space. */
    void setMinFreeBytes(long bytes);

    /** Writes and syncs all that was published, and detaches from the engine. Closing the engine does this too. */
    @Override
    void close();
}
