package io.turnout.engine.internal.dispatch;

import io.turnout.engine.internal.route.RoutedReader;
import io.turnout.engine.spi.Destination;
import org.jspecify.annotations.Nullable;

/** Copies one mailbox's events out of the ring. Each has its own cursor, so a full mailbox holds up no other. */
final class Feed extends RoutedReader {
    final Mailbox mailbox;
    final Destination destination;
    final StallWatch watch = new StallWatch(this, this::describeFull);

    Feed(Dispatcher dispatcher, SubscriptionPlan plan, Worker feeder) {
        super(dispatcher.ring, dispatcher.topology, "the engine's ring", feeder::wake);
        mailbox = new Mailbox(plan, feeder::wake);
        destination = newDestination(plan.name(), mailbox, false);
    }

    int pump() {
        int room = mailbox.room();
        return room == 0 ? 0 : scan(room);
    }

    /** A full mailbox wakes the feeder itself, when it has room again. */
    boolean prepareToSleep() {
        return mailbox.room() == 0 || wakeOnNextEvent();
    }

    @Override
    protected void onEvent() {
        for (int number = 0, count = count(); number < count; number++) {
            if (attachment(number) != null) {
                mailbox.offer(view());
                return;
            }
        }
    }

    private @Nullable String describeFull() {
        return mailbox.room() > 0
                ? null
                : "subscription '" + mailbox.plan.name() + "' is full, and its policy is to block.";
    }
}
