package io.turnout.journal;

import java.util.concurrent.CompletableFuture;

/** A replay that runs on its own thread. */
public interface Playback extends AutoCloseable {
    /** Completes with the number of events handled, or with what ended the replay. */
    CompletableFuture<Long> completion();

    /** Stops the replay. On return the handler is not running, unless it is the caller, and will not run again. */
    @Override
    void close();
}
