package io.turnout.journal.internal.write;

import io.turnout.journal.internal.format.Span;
import io.turnout.journal.internal.store.Segment;

/**
 * Judges what is over a journal's limits. A journal that has any limit is also bounded by its disk: it may take what
 * leaves the floor free, and its files are sized to suit that. The keeper's thread updates it, and any may read it.
 */
final class Limits {
    /** The file being written, and one that is finished before retention next looks. */
    private static final int FILES_AHEAD = 2;

    private final Options options;
    private final Disk disk;
    private volatile int fileBytes;

    Limits(Options options, Disk disk) {
        this.options = options;
        this.disk = disk;
        fileBytes = options.fileBytes();
    }

    /** Sizes files for the disk as it is now, given what the finished ones take. */
    void fitToDisk(long finishedBytes) {
        fileBytes = Math.min(options.fileBytes(), Options.fileBytesWithin(finishedBytes + disk.bytesAboveFloor()));
    }

    /** Tells whether a file of this size is too large for the disk, though not for the options. */
    boolean isTooLargeForDisk(int bytes) {
        int fitting = fileBytes;
        return fitting < options.fileBytes() && bytes >= fitting;
    }

    /** Returns how much must go to keep the size limit, which is negative while there is room. */
    long overSize(long finishedBytes) {
        return finishedBytes - (options.retainBytes() - (long) FILES_AHEAD * options.fileBytes());
    }

    /** Returns how much must go to keep the floor free, which is negative while there is room. */
    long overDisk() {
        return (long) FILES_AHEAD * fileBytes - disk.bytesAboveFloor();
    }

    /** Returns how many bytes before a file is over the limit those who need it are asked to let it go. */
    long noticeBytes() {
        return Math.min((long) FILES_AHEAD * fileBytes, options.retainBytes() / 4);
    }

    boolean isOverAge(Segment segment, Span span) {
        return span.writtenMillis <= options.clock().millis() - options.retainMillis()
                || segment.millisFinished() >= options.retainMillis();
    }
}
