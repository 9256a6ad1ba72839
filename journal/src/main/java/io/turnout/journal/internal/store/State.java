package io.turnout.journal.internal.store;

import io.turnout.journal.Damage;
import io.turnout.journal.JournalDamagedException;
import io.turnout.journal.JournalException;
import io.turnout.journal.internal.format.Feature;
import io.turnout.journal.internal.format.Format;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** What a journal knows beyond its batches. Safe for any thread; changes reach the file with {@link #write}. */
public final class State implements Closeable {
    private static final byte[] MAGIC = "turnout\n".getBytes(StandardCharsets.US_ASCII);

    public volatile boolean closedCleanly = true;
    /** No engine has given out this sequence or a later one. */
    public volatile long nextSequence;
    /** Where the latest whole checkpoint starts, or 0. */
    public volatile long checkpointTicket;

    public volatile long holdSequence = Long.MAX_VALUE;
    public volatile long holdTicket = Long.MAX_VALUE;
    public volatile Deleted deleted = Deleted.NOTHING;
    /** Whether the last broker stopped with no durable queue. */
    public volatile boolean hasNoQueues;
    /** The first event that was not known to be synced or left out on purpose. A writer may have left it 0. */
    public volatile long firstUnsynced;

    /** Whether a broker has ever appended a record. */
    public volatile boolean hasBrokerRecords;

    /** Whether the tables have ever held a cursor or an account. */
    public volatile boolean hasCursorsOrAccounts;

    // The tables' latest checkpoint and their last record, or 0. There may be later ones after the synced place.
    private long tablesCheckpointTicket;
    private long lastTableTicket;

    private int format = Format.VERSION;
    private @Nullable UUID identity;
    private long term;
    private int features;
    private volatile Gaps gaps = Gaps.NONE;

    private final Mark synced = new Mark();
    private final ByteBuffer content = SectorFile.newContent();
    private @Nullable SectorFile file;

    public static Path path(Path directory) {
        return directory.resolve("state");
    }

    public static State read(Path directory) throws IOException {
        if (Files.notExists(path(directory))) {
            throw new JournalDamagedException(new Damage(path(directory), 0, -1, "it is missing"));
        }
        ByteBuffer in = SectorFile.read(path(directory));
        byte[] magic = new byte[MAGIC.length];
        int version = in.get(magic).getInt();
        if (!Arrays.equals(magic, MAGIC) || version < 1 || version > Format.VERSION) {
            throw new JournalException("the journal in " + directory + " has format " + version
                    + ", and this release of Turnout reads formats up to " + Format.VERSION);
        }
        State state = new State();
        state.format = version;
        state.closedCleanly = in.getInt() != 0;
        state.nextSequence = in.getLong();
        state.synced.segmentId = in.getLong();
        state.synced.offset = (int) in.getLong();
        state.synced.lastSequence = in.getLong();
        state.synced.lastTicket = in.getLong();
        state.checkpointTicket = in.getLong();
        state.holdSequence = in.getLong();
        state.holdTicket = in.getLong();
        long lastDeletedSequence = in.getLong();
        long lastDeletedTicket = in.getLong();
        long minDeletedTime = in.getLong();
        long maxDeletedTime = in.getLong();
        long lastDeletedId = in.getLong();
        state.hasNoQueues = in.getInt() != 0;
        state.hasBrokerRecords = in.getShort() != 0 || (version == 1 && state.synced.lastTicket > 0);
        state.hasCursorsOrAccounts = in.getShort() != 0;
        state.firstUnsynced = in.getLong();
        state.gaps = Gaps.read(in);
        TimeRanges times = TimeRanges.read(minDeletedTime, maxDeletedTime, in);
        state.deleted = new Deleted(lastDeletedSequence, lastDeletedTicket, times, lastDeletedId);
        if (version > 1) {
            state.identity = new UUID(in.getLong(), in.getLong());
            state.tablesCheckpointTicket = in.getLong();
            state.lastTableTicket = in.getLong();
            state.term = in.getLong();
            state.features = in.getInt();
            Feature.checkReadable(state.features, directory);
        }
        if (state.firstUnsynced == 0) { // so nothing is known of gaps
            state.firstUnsynced = state.closedCleanly ? state.nextSequence : state.synced.lastSequence + 1;
            state.gaps = new Gaps(state.firstUnsynced, List.of());
        }
        return state;
    }

    /** Makes a directory a journal, with this state. */
    public synchronized void create(Path directory) throws IOException {
        SectorFile.create(path(directory), encode());
    }

    /** Opens the file for {@link #write} and {@link #sync}, which store it in the latest format. */
    public synchronized void open(Path directory) throws IOException {
        Feature.checkWritable(features, directory);
        file = new SectorFile(path(directory));
    }

    /** Returns a place up to which everything is on disk. What fails its checks before it is damage. */
    public synchronized Mark synced() {
        return new Mark().set(synced);
    }

    public synchronized void synced(Mark mark) {
        synced.set(mark);
    }

    /** Returns the format that it was read in. */
    public int format() {
        return format;
    }

    public synchronized long tablesCheckpointTicket() {
        return tablesCheckpointTicket;
    }

    public synchronized long lastTableTicket() {
        return lastTableTicket;
    }

    /** Notes where the tables' records lie. They must be synced. */
    public synchronized void tables(long checkpointTicket, long lastTicket) {
        tablesCheckpointTicket = checkpointTicket;
        lastTableTicket = lastTicket;
    }

    public Gaps gaps() {
        return gaps;
    }

    /** Notes that the next writer starts, with the journal known to be whole up to this sequence. */
    public synchronized void startAfter(long lastSequence) {
        long first = Math.max(firstUnsynced, lastSequence + 1);
        if (first < nextSequence) {
            gaps = gaps.and(new Gaps.Gap(first, nextSequence));
        }
        firstUnsynced = nextSequence;
    }

    /** Stores the state against the death of this process. */
    public synchronized void write() throws IOException {
        opened().write(encode());
    }

    /** Stores the state against a power failure. */
    public void sync() throws IOException {
        write();
        opened().sync();
    }

    @Override
    public synchronized void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private synchronized SectorFile opened() {
        if (file == null) {
            throw new IllegalStateException("the state is not open for writing");
        }
        return file;
    }

    private ByteBuffer encode() {
        Deleted gone = deleted;
        content.clear()
                .put(MAGIC)
                .putInt(Format.VERSION)
                .putInt(closedCleanly ? 1 : 0)
                .putLong(nextSequence)
                .putLong(synced.segmentId)
                .putLong(synced.offset)
                .putLong(synced.lastSequence)
                .putLong(synced.lastTicket)
                .putLong(checkpointTicket)
                .putLong(holdSequence)
                .putLong(holdTicket)
                .putLong(gone.lastSequence())
                .putLong(gone.lastTicket())
                .putLong(gone.times().min())
                .putLong(gone.times().max())
                .putLong(gone.lastSegmentId())
                .putInt(hasNoQueues ? 1 : 0)
                .putShort((short) (hasBrokerRecords ? 1 : 0))
                .putShort((short) (hasCursorsOrAccounts ? 1 : 0))
                .putLong(firstUnsynced);
        gaps.write(content);
        gone.times().writeHoles(content);
        identity = identity == null ? newIdentity() : identity;
        return content.putLong(identity.getMostSignificantBits())
                .putLong(identity.getLeastSignificantBits())
                .putLong(tablesCheckpointTicket)
                .putLong(lastTableTicket)
                .putLong(term)
                .putInt(features);
    }

    /** It need not be secret, and a secure generator would take long to start. */
    private static UUID newIdentity() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return new UUID(random.nextLong(), random.nextLong());
    }
}
