package io.turnout.broker.spi;

/** How a {@link Session#get} ended. */
public enum Fetched {
    DELIVERED,
    /** The queue has no message ready. */
    EMPTY,
    /** The next message has yet to be written or read back. Ask again shortly. */
    NOT_YET
}
