package io.turnout.engine;

import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.FieldTable;

/**
 * A published event, read in place. The one that a handler is given, and all that it returns, is valid during that
 * call alone: {@link #copy} gives one to keep. No other method allocates. All that it returns is read-only, and any
 * number of its slices, fields and iterators can be held at once.
 */
public interface Event {
    /** Returns this event's place in its engine's one order. */
    long sequence();

    /** Returns the time that the publisher supplied, or else {@link #recordedTimeNanos}, in nanoseconds since 1970. */
    long timeNanos();

    /** Returns when the engine accepted this event, in nanoseconds since 1970. */
    long recordedTimeNanos();

    String virtualHost();

    /** Returns the name of the exchange that this event was published to. */
    String exchange();

    /** Tells whether the event is for its first recipients alone, as a reply is: no network client may replay it. */
    boolean isPrivate();

    Slice key();

    /** Returns the number of dot-separated words in the key. The empty key has none. */
    int wordCount();

    /** Returns one word of the key, counted from 0. */
    Slice word(int index);

    Slice body();

    /** Returns the AMQP properties, which are parsed only as far as they are asked for. */
    EventProperties properties();

    FieldTable headers();

    /** Tells whether this is the moment to flush. It is true whenever the handler may have nothing more waiting: at least every 256 events, and always in a group, where another member may take what waits. */
    boolean endOfBatch();

    /** Returns a copy that stays valid, and that threads may share. */
    Event copy();
}
