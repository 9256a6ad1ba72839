package io.turnout.journal;

import io.turnout.engine.Engine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Records every event of one engine in a directory, and replays them. Safe for any thread. */
public interface Journal extends JournalReader {
    /**
     * Starts to record an engine that has not published yet, with the default options, which delete nothing.
     *
     * @throws JournalException if the directory cannot be written or has another writer, or a JVM flag is missing
     */
    static Journal attach(Engine engine, Path directory) {
        return builder(directory).attach(engine);
    }

    static JournalBuilder builder(Path directory) {
        return new JournalBuilder(directory);
    }

    /** Returns the sequence up to which everything is written, and so survives the death of this process. */
    long writtenSequence();

    /** Returns the sequence up to which {@link #awaitSynced} would not wait. */
    long syncedSequence();

    /**
     * Waits until every event up to this sequence is on disk, and so survives a power failure. So does its place in each
     * durable queue of a running server, if it is persistent; {@link Engine#onRefusal} tells of a queue that refused it.
     * Callers that wait together share one sync.
     *
     * @throws IllegalArgumentException if the engine has not given out this sequence
     * @throws JournalException if the journal has failed or closed short of it, or an event was for durable queues whose
     *     server was not running
     */
    void awaitSynced(long sequence) throws InterruptedException;

    /** As {@link #awaitSynced(long)}, but returns false once the timeout has passed. */
    boolean awaitSynced(long sequence, Duration timeout) throws InterruptedException;

    /**
     * Sends this thread's open batch, and waits until every event published so far is on disk.
     *
     * @throws IllegalStateException in a handler whose own events are still waiting for room in the ring
     */
    void sync() throws InterruptedException;

    /** Returns how many events were not recorded because this was closed before its engine. They are logged too. */
    long missed();

    /** Returns the cursor of this name. A new one stands before the oldest event. */
    NamedCursor cursor(String name);

    List<NamedCursor> cursors();

    /** Tells whether free space is under the floor. Publishers are held back soon after that. */
    boolean isDiskShort();

    /**
     * Returns a future that completes if something, such as a failed sync, stops the journal for good. Publishers are
     * then held back until the journal or its engine is closed. A full disk is no such failure.
     */
    CompletableFuture<JournalException> whenFailed();

    /** Changes the floor of free space. */
    void setMinFreeBytes(long bytes);

    /**
     * Waits as {@link Engine#drain} does, though not for a full disk, writes and syncs all that was published, stops
     * recording, and gives replays that follow up to ten seconds to reach the end. Called from a handler, it starts
     * this and returns. Closing the engine does this too. The journal can still be replayed afterwards. The directory
     * takes no other writer until the engine is closed, since that goes on giving out its sequences.
     *
     * @throws JournalException if not everything could be written
     */
    @Override
    void close();
}
