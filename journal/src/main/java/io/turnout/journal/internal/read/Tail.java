package io.turnout.journal.internal.read;

/** How a replay learns where a journal ends, and waits for more. Safe for any thread. */
public interface Tail {
    /** Returns a sequence that can be read up to, and that covers all that was published before this call. */
    long end() throws InterruptedException;

    /** Returns a sequence up to which every recorded event can be read now. */
    long written();

    /**
     * Waits a short while for {@link #written} to pass this.
     *
     * @return false if it never will, as the journal is closed
     */
    boolean awaitAfter(long sequence) throws InterruptedException;
}
