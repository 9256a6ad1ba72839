package io.turnout.journal.internal.chronicle;

import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.wire.Wires;

/** How Chronicle lays out a queue's files. These are constants, so using them loads nothing. */
public final class QueueFiles {
    public static final String METADATA_FILE = SingleChronicleQueue.QUEUE_METADATA_FILE;

    /** The length of the {@code FIVE_MINUTELY} cycle, which names the files. */
    public static final long CYCLE_SECONDS = 300;

    // The word that leads an excerpt.
    public static final int END_OF_FILE = Wires.END_OF_DATA;
    public static final int METADATA = Wires.META_DATA;
    public static final int LENGTH_MASK = Wires.LENGTH_MASK;

    /** More than any of Chronicle's index arrays takes. */
    public static final int MAX_METADATA_BYTES = 6 << 10;

    private QueueFiles() {}
}
