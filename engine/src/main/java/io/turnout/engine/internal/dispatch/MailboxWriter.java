package io.turnout.engine.internal.dispatch;

import io.turnout.engine.spi.EventView;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;

/**
 * The feeder's side of a mailbox. It copies events outside the mailbox's monitor and adds them in batches, so that the
 * feeder and the members seldom meet there. For the feeder's thread.
 */
final class MailboxWriter {
    private static final int MOST_ENTRIES = 128;
    private static final int MOST_BYTES = 64 << 10;

    private final Mailbox mailbox;
    private final EntryPool pool = new EntryPool(3 * Mailbox.MAX_BYTES / 2);
    private final List<Entry> entries = new ArrayList<>();
    /** No more than the mailbox had room for, so gathering them makes it drop nothing. */
    private int entriesToGather;

    private long bytes;

    MailboxWriter(Mailbox mailbox) {
        this.mailbox = mailbox;
    }

    /** Returns false if the event has to wait. One that is taken may stay here until {@link #flush}. */
    boolean offer(EventView event) {
        if (entries.isEmpty()) {
            if (!mailbox.accepts()) {
                return false;
            }
            if (mailbox.dropsNewest()) {
                mailbox.countDropped(event.sequence());
                return true;
            }
            entriesToGather = Math.min(MOST_ENTRIES, mailbox.plan.capacity() - mailbox.size());
        }
        gather(event);
        if (entries.size() >= entriesToGather || bytes >= MOST_BYTES) {
            flush();
        }
        return true;
    }

    void flush() {
        int count = entries.size();
        if (count > 0) {
            mailbox.receive(entries, pool);
            entries.clear();
            bytes = 0;
            mailbox.wakeMembersWithWork(count);
        }
    }

    private void gather(EventView event) {
        try {
            entries.add(pool.copyOf(event));
            bytes += event.size();
        } catch (OutOfMemoryError noRoom) { // the feeder serves every other mailbox too
            flush();
            mailbox.countDropped(event.sequence());
            String name = mailbox.plan.name();
            Log.write(Level.ERROR, "subscription '" + name + "' lost event " + event.sequence(), noRoom);
        }
    }
}
