package io.turnout.broker.spi;

/** A receiver that replays a range of the journal, and needs to know when it has all of it. */
public interface HistoryReceiver extends Receiver {
    /** Returns the sequence after which the journal need not be read. */
    long lastSequence();

    /** The journal has no more for this receiver. What follows comes from the queue. */
    void onHistoryEnd();
}
