package io.turnout.broker.internal.store;

import io.turnout.journal.spi.HeldFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Estimates how many bytes must be copied to free the oldest files, and chooses how many files are worth that. The index
 * does not hold the size of a message that is in the journal alone, so a few of those are read, chosen at random.
 */
final class CopyCosts {
    /** Old messages are worth copying when they take at most this share of the bytes that they hold up. */
    static final int SPARSE_ONE_IN = 4;

    /** So little is worth copying however small its files are, as those that are finished for their age may be. */
    private static final long FEW_BYTES = 256 << 10;

    private static final int SAMPLES = 16;
    private static final long MOST_SAMPLED_BYTES = 4 << 20;

    /** The entries that keep some files, other than those of the groups before. */
    private static final class Group {
        final HeldFiles files;
        final long[] samples = new long[SAMPLES];
        long residentBytes;
        long journalEntries;
        int samplesRead;
        long sampledBytes;

        Group(HeldFiles files) {
            this.files = files;
        }

        boolean wantsSample() {
            return samplesRead < Math.min(SAMPLES, journalEntries) && sampledBytes < MOST_SAMPLED_BYTES;
        }

        /** Until a sample has been read, this is the least that it can be. */
        long bytes() {
            return residentBytes
                    + journalEntries * Math.max(Message.FIXED_BYTES, sampledBytes / Math.max(1, samplesRead));
        }
    }

    private final List<Group> groups = new ArrayList<>();
    private long entries;
    private long bytesRead;

    /** Each group has as many files as all before it, so that there are few. One ends with the last file that is due. */
    CopyCosts(List<HeldFiles> held) {
        for (int count = 1; count <= held.size(); count++) {
            HeldFiles files = held.get(count - 1);
            if (Integer.bitCount(count) == 1
                    || count == held.size()
                    || files.isDue() != held.get(count).isDue()) {
                groups.add(new Group(files));
            }
        }
    }

    /** Tells whether a location in the journal lies in these files or before them. */
    static boolean isWithin(HeldFiles files, long location) {
        return Location.number(location) < (Location.isCopy(location) ? files.belowTicket() : files.belowSequence());
    }

    /** Counts an entry that needs this location in the journal, and has so many blocks in memory. */
    void add(long location, int residentBlocks) {
        for (int i = 0; i < groups.size(); i++) {
            if (isWithin(groups.get(i).files, location)) {
                add(groups.get(i), location, residentBlocks);
                return;
            }
        }
    }

    /** Returns how many entries lie in the files that are due. */
    long entries() {
        return entries;
    }

    long bytesRead() {
        return bytesRead;
    }

    /** Returns the location of the message to read next, or 0 if no other would affect the choice. */
    long nextSample(long budgetBytes) {
        Group group = groupToSample(budgetBytes);
        return group == null ? 0 : group.samples[group.samplesRead];
    }

    /** Takes the size of the message that {@link #nextSample} names. */
    void addSample(long budgetBytes, int bytes) {
        Group group = Objects.requireNonNull(groupToSample(budgetBytes));
        group.samplesRead++;
        group.sampledBytes += bytes;
        bytesRead += bytes;
    }

    /**
     * Returns the longest run of files that is due, affordable and worth copying out of, or null. It may itself be dense, as
     * earlier copies are, if it keeps sparse files behind it.
     */
    @Nullable
    HeldFiles choose(long budgetBytes) {
        HeldFiles chosen = null;
        long bytes = 0;
        for (Group group : groups.subList(0, lastWorthCopying(budgetBytes) + 1)) {
            bytes += group.bytes();
            chosen = group.files.isDue() && bytes > 0 && bytes <= budgetBytes ? group.files : chosen;
        }
        return chosen;
    }

    private void add(Group group, long location, int residentBlocks) {
        entries += group.files.isDue() ? 1 : 0;
        if (residentBlocks > 0) {
            group.residentBytes += (long) residentBlocks * Blocks.BLOCK_BYTES - Blocks.BLOCK_BYTES / 2;
            return;
        }
        // Reservoir sampling that also shuffles, since reading may end after the first few.
        long seen = group.journalEntries++;
        long slot = ThreadLocalRandom.current().nextLong(seen + 1);
        if (slot < SAMPLES) {
            if (seen < SAMPLES) {
                group.samples[(int) seen] = group.samples[(int) slot];
            }
            group.samples[(int) slot] = location;
        }
    }

    private @Nullable Group groupToSample(long budgetBytes) {
        int last = lastWorthCopying(budgetBytes);
        for (int i = 0; i <= last; i++) {
            if (groups.get(i).wantsSample()) {
                return groups.get(i);
            }
        }
        return null;
    }

    /** Returns the last group of the longest sparse run, or -1 if there is none or not even its first entries are affordable. */
    private int lastWorthCopying(long budgetBytes) {
        int last = -1;
        long bytes = 0;
        for (int i = 0; i < groups.size(); i++) {
            Group group = groups.get(i);
            if (bytes == 0 && group.bytes() > budgetBytes) {
                return -1;
            }
            bytes += group.bytes();
            last = bytes > 0 && bytes <= Math.max(FEW_BYTES, group.files.bytes() / SPARSE_ONE_IN) ? i : last;
        }
        return last;
    }
}
