package io.turnout.broker.spi;

/** Publishes and settlements that wait for a commit. It can be used again after a commit or a rollback. */
public interface Transaction extends Traffic {
    /** Carries everything out. This takes the session's next confirm number, and returns it. A failure that comes after it has
     * returned refuses that number. */
    long commit();

    /** Forgets everything since the last commit. Closing the session does the same. */
    void rollback();
}
