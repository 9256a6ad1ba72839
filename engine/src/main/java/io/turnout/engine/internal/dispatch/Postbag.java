package io.turnout.engine.internal.dispatch;

import io.turnout.engine.spi.EventView;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;

/**
 * The feeder's side of a mailbox. It copies events outside the mailbox's monitor and posts them together, so that the
 * feeder and the members seldom meet there. For the feeder's thread.
 */
final class Postbag {
    private static final int MOST_LETTERS = 128;
    private static final int MOST_BYTES = 64 << 10;

    private final Mailbox mailbox;
    private final LetterPool pool = new LetterPool(3 * Mailbox.MAX_BYTES / 2);
    private final List<Letter> letters = new ArrayList<>();
    /** No more than the mailbox had room for, so gathering them makes it drop nothing. */
    private int lettersToGather;

    private long bytes;

    Postbag(Mailbox mailbox) {
        this.mailbox = mailbox;
    }

    /** Returns false if the event has to wait. One that is taken may stay here until {@link #post}. */
    boolean offer(EventView event) {
        if (letters.isEmpty()) {
            if (!mailbox.accepts()) {
                return false;
            }
            if (mailbox.dropsNewest()) {
                mailbox.countDropped(event.sequence());
                return true;
            }
            lettersToGather = Math.min(MOST_LETTERS, mailbox.plan.capacity() - mailbox.size());
        }
        gather(event);
        if (letters.size() >= lettersToGather || bytes >= MOST_BYTES) {
            post();
        }
        return true;
    }

    void post() {
        int count = letters.size();
        if (count > 0) {
            mailbox.receive(letters, pool);
            letters.clear();
            bytes = 0;
            mailbox.wakeMembersWithWork(count);
        }
    }

    private void gather(EventView event) {
        try {
            letters.add(pool.copyOf(event));
            bytes += event.size();
        } catch (OutOfMemoryError noRoom) { // the feeder serves every other mailbox too
            post();
            mailbox.countDropped(event.sequence());
            String name = mailbox.plan.name();
            Log.write(Level.ERROR, "subscription '" + name + "' lost event " + event.sequence(), noRoom);
        }
    }
}
