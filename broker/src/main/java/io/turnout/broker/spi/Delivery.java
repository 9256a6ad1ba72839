package io.turnout.broker.spi;

import io.turnout.engine.Slice;
import org.jspecify.annotations.Nullable;

/** A message on its way out. It is valid during the call that it is passed to, and nothing here allocates. */
public interface Delivery {
    /** Returns the number that settles this delivery. A session counts them from 1. */
    long tag();

    boolean redelivered();

    /** Returns the name of the queue that this message comes from. */
    Slice queue();

    /** Returns how many messages that queue still has ready. */
    int remaining();

    Slice exchange();

    Slice key();

    /** Returns AMQP's property flags and property list, or no bytes when the message has no properties. */
    Slice properties();

    Slice body();

    /** Returns the engine's sequence for this message, which is the same on every delivery of it. */
    long sequence();

    /** Returns when the engine accepted this message, in nanoseconds since 1970. */
    long recordedTimeNanos();

    /** Returns what this delivery shares with others of the same exchange, key, properties and sequence, if any follow. */
    @Nullable
    Memo memo();
}
