package io.turnout.broker.spi;

/** How a {@link Session#get} ended. */
public enum Fetched {
    DELIVERED,
    /** The queue has no message ready. */
    EMPTY,
    /** The journal has yet to write the next message. Ask again shortly. */
    NOT_YET
}
