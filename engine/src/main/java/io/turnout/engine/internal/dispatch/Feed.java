package io.turnout.engine.internal.dispatch;

import io.turnout.engine.internal.route.Intake;
import io.turnout.engine.internal.route.RoutedReader;
import io.turnout.engine.spi.Destination;
import org.jspecify.annotations.Nullable;

/**
 * One mailbox's supply of events. The {@link Feeder} serves it until it is full; then it falls behind on a cursor of its
 * own, so that it holds up no other, until it has caught up. For the feeder's thread, unless a method says otherwise.
 */
final class Feed {
    final Mailbox mailbox;
    final MailboxWriter writer;
    final Destination destination;
    final Intake intake;
    /** Whether the feeder has offered it an event of the current batch. */
    boolean offered;

    private final Dispatcher dispatcher;
    private volatile @Nullable CatchUp catchUp;
    private boolean behind;

    Feed(Dispatcher dispatcher, Mailbox mailbox, Feeder feeder) {
        this.dispatcher = dispatcher;
        this.mailbox = mailbox;
        writer = new MailboxWriter(mailbox);
        destination = feeder.newDestination(mailbox.plan.name(), this, false);
        intake = new Intake(dispatcher.ring, destination);
    }

    boolean isBehind() {
        return behind;
    }

    /** Holds the ring after this index, which the feeder must not have passed. */
    void fallBehind(long index) {
        CatchUp reader = catchUp;
        if (reader == null) {
            reader = new CatchUp();
            catchUp = reader;
        }
        reader.resumeAfter(index);
        behind = true;
    }

    /** Reads on towards the feeder's index, and returns how many events that was. */
    int catchUpWith(long index) {
        CatchUp reader = catchUp;
        return reader == null || !mailbox.accepts() ? 0 : reader.readUpTo(index);
    }

    void close() {
        CatchUp reader = catchUp;
        if (reader != null) {
            reader.close();
        }
        behind = false;
    }

    /**
     * Tells whether the mailbox has been given the events up to this sequence, which the feeder has passed, or as many
     * as a poller has room for. Safe for any thread.
     */
    boolean hasSupplied(long sequence) {
        CatchUp reader = catchUp;
        return reader == null || reader.position() >= sequence || (!mailbox.accepts() && !mailbox.hasThread());
    }

    /** For the timer's thread. */
    void reportStall(long intervalMillis) {
        CatchUp reader = catchUp;
        if (reader != null) {
            reader.watch.check(intervalMillis);
        }
    }

    private final class CatchUp extends RoutedReader {
        final StallWatch watch = new StallWatch(this, this::describeFull);

        CatchUp() {
            super(dispatcher.ring, dispatcher.topology, "the engine's ring", () -> {});
        }

        int readUpTo(long last) {
            int count = scan((int) Math.min(Worker.BATCH, last - index()));
            if (index() == last) {
                suspend();
                behind = false;
            }
            return count;
        }

        @Override
        protected void onEvent() {
            if (goesTo(destination) && !writer.offer(view())) {
                stopBeforeThisEvent();
            }
        }

        @Override
        protected void onBatchEnd() {
            writer.flush();
        }

        private @Nullable String describeFull() {
            return mailbox.accepts()
                    ? null
                    : "subscription '" + mailbox.plan.name() + "' is full, and its policy is to block.";
        }
    }
}
