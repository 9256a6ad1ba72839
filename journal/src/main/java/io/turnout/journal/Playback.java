package io.turnout.journal;

import java.util.concurrent.CompletableFuture;

/** A replay that runs on its own thread. */
public interface Playback extends AutoCloseable {
    /** Completes with the number of events handled, or with what ended the replay. */
    CompletableFuture<Long> completion();

    /**
     * Ends the replay. One that follows flat out is first given ten seconds to reach the last event published before
     * this call, and fails if it does not. On return the handler is not running and will not run again.
     *
     * <p>Called from the handler of a subscription or another replay it does not wait; from its own, it is a {@link #stop}.
     */
    @Override
    void close();

    /** Ends the replay at once. It waits for a call that is running, unless it is called from a handler. */
    void stop();
}
