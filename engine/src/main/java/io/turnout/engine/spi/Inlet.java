package io.turnout.engine.spi;

import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
import org.jspecify.annotations.Nullable;

/**
 * Publishes for one thread that must never wait, such as an event loop. Each event takes {@link #begin}, any routing
 * calls, {@link #claim} and {@link #commit}; {@link #flush} then sequences all that were committed in one step.
 */
public interface Inlet {
    long NO_ROOM = -1;

    /** Tells whether to take more input. While this is false, stop reading, and keep polling and flushing. */
    boolean hasRoom();

    /** Starts an event with no destination yet, dropping any that was not committed. The key is copied. */
    void begin(Exchange exchange, Slice key);

    /**
     * Adds what the exchange's bindings choose for the event's own key.
     *
     * @param properties valid AMQP properties, or empty; only a headers exchange reads them
     * @return how many destinations the event has so far, in-process subscriptions included
     */
    int route(Slice properties);

    /** As {@link #route(Slice)}, for another key, such as a {@code CC} or {@code BCC}. */
    int route(Slice key, Slice properties);
    /** Adds one destination, whatever the bindings say. */
    void routeTo(Destination destination);

    /** Returns the attachment of one of the event's destinations so far, or null if that is not this reader's. */
    @Nullable
    Object attachment(int index, RingReader reader);

    /** Returns a number that rises with every change to routing. */
    long routingVersion();

    /**
     * Makes room for the event and returns the place where the caller writes the body. That place holds old bytes,
     * so the caller commits only once it has written all of it.
     *
     * @param flags {@link EventFlags}
     * @param tag any number that the caller wants to find again in {@link Matches#tag}
     * @throws IllegalArgumentException if the body is over the engine's limit
     */
    Slice claim(Slice properties, int bodyLength, int flags, long tag);

    void commit();

    /**
     * In place of {@link #commit}: sequences the event now, behind those that were committed, and returns its sequence. If the
     * ring is full or closing, this drops the event and returns {@link #NO_ROOM}.
     */
    long trySend();

    /** Tells whether {@link #trySend} would find room now. */
    boolean hasFreeSlot();

    /**
     * Moves committed events into the ring, in order. Returns false if some still wait for room; nothing signals that
     * room, so the caller polls its reader and tries again, soon.
     */
    boolean flush();
}
