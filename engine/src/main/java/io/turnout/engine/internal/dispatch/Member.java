package io.turnout.engine.internal.dispatch;

import io.turnout.engine.EventHandler;
import io.turnout.engine.Poller;
import io.turnout.engine.internal.ring.HandlerScope;
import io.turnout.engine.internal.ring.ViewRotation;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.SubscriptionStatus;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A subscription that takes its events from a mailbox, on a thread of its own or on whichever polls it. */
final class Member extends Recipient implements Poller {
    final LetterQueue queue;
    final long seed = ThreadLocalRandom.current().nextLong();
    // Guarded by the mailbox.
    boolean sleeping;
    boolean left;

    private final Dispatcher dispatcher;
    private final Mailbox mailbox;
    private final Runnable wake;
    private final @Nullable Worker worker;
    private final ViewRotation views = new ViewRotation();
    private volatile boolean ended;

    Member(Dispatcher dispatcher, String name, Mailbox mailbox, Runnable wake, @Nullable Worker worker) {
        super(name, dispatcher);
        this.dispatcher = dispatcher;
        this.mailbox = mailbox;
        this.wake = wake;
        this.worker = worker;
        queue = mailbox.plan.byKey() ? new LetterQueue() : mailbox.commonQueue;
    }

    @Override
    public int poll(EventHandler handler, int limit) {
        if (queue.isEmpty()) {
            return 0;
        }
        if (isRunning()) {
            throw new IllegalStateException(this + " is being polled already");
        }
        int count = 0;
        HandlerScope.Depth depth = dispatcher.ring.handlers().enter();
        try {
            for (Letter letter; count < limit && (letter = mailbox.take(this)) != null; ) {
                count++;
                // In a group, what waits now may go to another member.
                deliver(letter, handler, count == limit || queue.isEmpty() || mailbox.plan.group() != null);
            }
        } finally {
            depth.leave();
        }
        return count;
    }

    @Override
    public long dropped() {
        return mailbox.dropped();
    }

    @Override
    public int backlog() {
        return mailbox.size();
    }

    @Override
    SubscriptionStatus status() {
        SubscriptionPlan plan = mailbox.plan;
        return new SubscriptionStatus(
                name(), plan.virtualHosts(), true, delivered(), failed(), dropped(), backlog(), plan.capacity());
    }

    @Override
    void detach() {
        dispatcher.leave(mailbox, this);
        mailbox.wakeMembersWithWork();
        if (worker != null) {
            worker.stop();
        }
    }

    /** Tells this member that no more letters will come. */
    void end() {
        ended = true;
        if (worker != null) {
            detach();
        }
        wake();
    }

    boolean hasEnded() {
        return ended;
    }

    boolean hasThread() {
        return worker != null;
    }

    void wake() {
        wake.run();
    }

    boolean wakeOnLetter() {
        return mailbox.wakeOnLetter(this);
    }

    Worker.Duty dutyTo(EventHandler handler) {
        return new Worker.Duty() {
            @Override
            public int work() {
                return poll(handler, Worker.BATCH);
            }

            @Override
            public boolean prepareToSleep() {
                return wakeOnLetter();
            }
        };
    }

    private void deliver(Letter letter, EventHandler handler, boolean endOfBatch) {
        try {
            EventView event = views.next();
            event.wrap(letter.event);
            event.endOfBatch(endOfBatch);
            call(handler, event, hasThread());
        } finally {
            views.expire();
            mailbox.finish(letter);
            endCall();
        }
    }
}
