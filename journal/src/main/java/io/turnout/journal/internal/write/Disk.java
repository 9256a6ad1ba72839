package io.turnout.journal.internal.write;

import io.turnout.journal.JournalException;
import io.turnout.journal.internal.store.FileErrors;
import java.io.File;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Watches free space. Under the floor the broker is told to block its publishers; under half of it the ring is no
 * longer read, which holds back every publisher; and the last few megabytes are never written. Safe for any thread.
 */
final class Disk {
    /** A page of a mapped file that finds no room kills the JVM, and the system may claim 2 MiB for one page. */
    private static final long UNTOUCHED_BYTES = 4 << 20;

    /** Kept from copies. It is small, since at half the lowest floor copying may be the only way to make room. */
    private static final long ACKNOWLEDGEMENT_BYTES = 1 << 20;

    /** A short disk stays short until this part of the floor is free above it. */
    private static final int RESUME_PART = 8;

    private static final long RETRY_NANOS = 20_000_000;

    private final File directory;
    private final Runnable onChange;
    /** Why writes have failed since the last one that went through. Each reason is logged once. */
    private final Set<String> failures = ConcurrentHashMap.newKeySet();

    private volatile long floorBytes;
    private volatile long freeBytes = Long.MAX_VALUE;
    private volatile boolean isShort;
    private volatile boolean stuck;
    private volatile boolean patient;

    Disk(Path directory, long floorBytes, Runnable onChange) {
        this.directory = directory.toFile();
        this.floorBytes = floorBytes;
        this.onChange = onChange;
    }

    boolean isShort() {
        return isShort;
    }

    /** Tells whether events are being left in the ring. */
    boolean holdsBack() {
        return stuck || (patient && freeBytes < floorBytes / 2);
    }

    /** Returns the free bytes above the level at which blocked publishers go on, which is negative below it. */
    long bytesAboveFloor() {
        long floor = Math.min(floorBytes, Long.MAX_VALUE / 4); // so that sums cannot overflow
        return freeBytes - floor - floor / RESUME_PART;
    }

    /** Returns how much can be written, under the floor too, with room left for acknowledgements. */
    long spareBytes() {
        return stuck ? 0 : Math.max(0, freeBytes - UNTOUCHED_BYTES - ACKNOWLEDGEMENT_BYTES);
    }

    /** Tells whether so much could be written without waiting, as the disk was last measured. */
    boolean hasRoom(long bytes) {
        return !stuck && freeBytes >= UNTOUCHED_BYTES + bytes;
    }

    /** Throws unless so much could be written now. */
    void checkRoom(long bytes) {
        measure();
        if (!hasRoom(bytes)) {
            throw new JournalException(
                    failures.isEmpty()
                            ? describeShortage()
                            : "cannot write to " + directory + ": " + String.join(", ", failures));
        }
    }

    void floor(long bytes) {
        floorBytes = bytes;
        measure();
    }

    /** Sets whether writing waits for room, or goes on under the floor and fails when there is none. */
    void patient(boolean waits) {
        patient = waits;
    }

    synchronized void measure() {
        freeBytes = directory.getUsableSpace();
        boolean nowShort = stuck || freeBytes - (isShort ? floorBytes / RESUME_PART : 0) < floorBytes;
        if (nowShort != isShort) {
            isShort = nowShort;
            if (!nowShort) {
                Log.LOG.log(Level.INFO, "the disk of " + directory + " takes writes again");
            } else if (failures.isEmpty()) {
                Log.LOG.log(Level.WARNING, describeShortage() + "; publishers are held back until there is room");
            }
            onChange.run();
        }
    }

    /** Waits until these bytes can be written. One thread alone writes. */
    void awaitRoom(long bytes) {
        measure();
        while (freeBytes < UNTOUCHED_BYTES + bytes) {
            if (!patient) {
                throw new JournalException(describeShortage());
            }
            pause();
        }
    }

    /** Waits before another try at a write that has failed, as one does on a disk that filled just now. */
    void awaitRetry(IOException failure) throws IOException {
        if (!patient) {
            throw failure;
        }
        String reason = FileErrors.reason(failure);
        if (failures.add(reason)) {
            Log.LOG.log(
                    Level.WARNING,
                    "cannot write to " + directory + ": " + reason + "; publishers are held back until that is mended");
        }
        pause();
    }

    /** Notes that a write has gone through. */
    void written() {
        if (stuck) {
            stuck = false;
            failures.clear();
            measure();
        }
    }

    private void pause() {
        stuck = true;
        measure();
        LockSupport.parkNanos(RETRY_NANOS);
    }

    private String describeShortage() {
        return "the disk of " + directory + " is short of space: " + (freeBytes >> 20)
                + " MiB are free, and the floor is " + (floorBytes >> 20) + " MiB";
    }
}
