package io.turnout.broker.spi;

import org.jspecify.annotations.Nullable;

/** A broker as its event loop sees it. It has no thread of its own: all its work is done inside these calls. */
public interface BrokerRuntime extends Broker, AutoCloseable {
    /** Does a bounded round of routing, delivering and confirming. Returns whether any of it concerned a client. */
    boolean poll();

    /** Returns what asks for one write to a socket, which the scheduler makes in a later {@link #flush}. */
    Runnable newWriter(Runnable write);

    /** Ends a turn with its share of the writes that have been asked for. */
    void flush();

    /** Charges whoever is running for a write to a socket, or a new buffer, of so many bytes. */
    void chargeOutput(int bytes);

    /** Arranges to be woken, and returns the longest that the loop may sleep, in nanoseconds. It may be 0. */
    long prepareToSleep();

    /** Tells whether the ring and the journal are keeping up. While they are not, read no more from publishers. */
    boolean hasRoom();

    /** Returns what is short, memory or disk, or null. While something is, publishers are blocked. */
    @Nullable
    String shortage();

    /** Tells whether every publish has been routed and, if that was asked for, confirmed. */
    boolean isSettled();

    /** Puts no more into the ring, which is about to close: publishes are refused, and dead letters stay where they are. */
    void endIntake();

    /** Stops delivering, and keeps the clients that now close from taking durable auto-delete queues with them. */
    void beginShutdown();

    /**
     * Has {@link #close} save nothing, since an error may have left the queues half changed. The next start recovers them as
     * after a crash.
     */
    void onFailure(Error cause);

    @Override
    void close();
}
