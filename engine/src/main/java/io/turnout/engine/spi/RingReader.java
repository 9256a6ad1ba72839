package io.turnout.engine.spi;

/**
 * A cursor on the engine's ring that sees every event, in order, on its owner's thread. Publishers wait for the slowest
 * reader, so an owner that stops polling pushes back on them.
 */
public interface RingReader extends AutoCloseable {
    /** Takes one event. Both arguments are valid during the call alone. */
    @FunctionalInterface
    interface Visitor {
        void onEvent(EventView event, Matches matches);
    }

    /** Reads up to {@code limit} events and returns how many. An event whose visitor throws counts as read. */
    int poll(Visitor visitor, int limit);

    /** Shows an unread event that this thread has sent with {@link Inlet#trySend}, and leaves it unread. Not from a visitor. */
    void peek(long sequence, Visitor visitor);

    /**
     * Has every publisher but an inlet treat the ring as full, or ends that, as closing does. A reader that can take no more
     * events then need not stop reading, which would keep its own inlet out of the ring too.
     */
    void holdPublishers(boolean held);

    /** Returns the sequence of the last event read. Safe for any thread. */
    long position();

    /**
     * Asks for this reader's wake-up task to be run, once, by the next publisher. Returns false, asking for nothing, if
     * there is more to poll. Each wake-up costs that publisher time, so a busy reader naps on a timer instead.
     */
    boolean wakeOnNextEvent();

    /**
     * Creates a destination whose attachment this reader finds in {@link Matches}.
     *
     * @param mustBeRecorded whether the journal must keep its events, whichever patterns it was told to record
     */
    Destination newDestination(String name, Object attachment, boolean mustBeRecorded);

    @Override
    void close();
}
