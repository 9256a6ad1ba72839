package io.turnout.engine.spi;

/** Tells what a journal's full or failed disk is holding up, so that closing need not wait for it. Safe for any thread. */
public interface DiskWaits {
    /** Tells whether the journal has stopped reading the ring. */
    boolean holdsUpRing();

    /** Tells whether this handler's thread is waiting for a sync that the disk has no room for. */
    boolean holdsUp(Thread handler);
}
