package io.turnout.broker.spi;

/** Hears what became of a session's publishes. Confirm numbers are reported in rising order, each once. */
public interface SessionListener {
    /** Every number not yet reported, up to this one, is safe: queued, and synced if it is persistent. */
    void onConfirmed(long upTo);

    /** A full queue refused the publish with this number, or a part of the transaction with this number. */
    void onRefused(long number);

    /** A mandatory message had nowhere to go. This comes before its confirm. */
    void onReturned(Delivery message);

    /** Returns the number under which this session is listed. */
    default int channel() {
        return 1;
    }
}
