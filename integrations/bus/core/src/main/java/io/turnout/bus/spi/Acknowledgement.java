package io.turnout.bus.spi;

/** Tells a bus that a message is handled. A link that has ended ignores the call. */
@FunctionalInterface
public interface Acknowledgement {
    /** For a bus that takes none. */
    Acknowledgement NONE = lastOfBatch -> {};

    /** Is called in the order of delivery, so a bus whose acknowledgements are cumulative needs only the last. */
    void acknowledge(boolean lastOfBatch);
}
