package io.turnout.engine.internal.dispatch;

import io.turnout.engine.EventHandler;
import io.turnout.engine.Poller;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.HandlerScope;
import io.turnout.engine.spi.SubscriptionStatus;
import io.turnout.engine.spi.ViewRotation;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A subscription that takes its events from a mailbox, on a thread of its own or on whichever polls it. */
final class Member extends Recipient implements Poller {
    final EntryQueue queue;
    final long seed = ThreadLocalRandom.current().nextLong();
    // Written under the mailbox's monitor.
    boolean sleeping;
    volatile boolean left;

    private final Dispatcher dispatcher;
    private final Feed feed;
    private final Mailbox mailbox;
    private final Runnable wake;
    private final @Nullable Worker worker;
    private final ViewRotation views = new ViewRotation();
    private final LongSupplier currentSequence = this::lastCalled;

    Member(Dispatcher dispatcher, String name, Feed feed, Runnable wake, @Nullable Worker worker) {
        super(name, dispatcher);
        this.dispatcher = dispatcher;
        this.feed = feed;
        mailbox = feed.mailbox;
        this.wake = wake;
        this.worker = worker;
        queue = mailbox.plan.byKey() ? new EntryQueue() : mailbox.commonQueue;
    }

    @Override
    public int poll(EventHandler handler, int limit) {
        Objects.requireNonNull(handler, "handler");
        if (limit < 0) {
            throw new IllegalArgumentException("the limit must not be negative, but is " + limit);
        }
        if (queue.isEmpty()) {
            return 0;
        }
        if (isRunning()) {
            throw new IllegalStateException(this + " is being polled already");
        }
        int count = 0;
        HandlerScope.Depth depth = dispatcher.ring.handlers().enter(currentSequence);
        try {
            for (Entry entry; count < limit && (entry = mailbox.take(this)) != null; ) {
                count++;
                // In a group, what waits now may go to another member.
                deliver(entry, handler, count == limit || queue.isEmpty() || mailbox.plan.group() != null);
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
        stopThread();
        dispatcher.feeds.leave(feed, this);
    }

    @Override
    void beginClosing() {
        dispatcher.feeds.close(feed, this);
    }

    @Override
    boolean hasClosed() {
        return left || (dispatcher.feeds.sealIfSupplied(feed) && worker == null);
    }

    @Override
    boolean waitsForSpill() {
        return feed.intake.waitsInSpill();
    }

    @Override
    @Nullable
    Worker worker() {
        return worker;
    }

    /** Comes before leaving, so that a drain always finds a running call, here or among the stopped workers. */
    void stopThread() {
        if (worker != null) {
            worker.stop();
        }
    }

    /** Tells whether this member has taken its last entry. */
    boolean isExhausted() {
        return mailbox.isSealed() && queue.isEmpty();
    }

    /** Returns how many events never reached the mailbox, as the engine gave up on them. */
    long missed() {
        return mailbox.missed();
    }

    boolean hasThread() {
        return worker != null;
    }

    void wake() {
        wake.run();
    }

    boolean wakeOnEntry() {
        return mailbox.wakeOnEntry(this);
    }

    Worker.Duty dutyTo(EventHandler handler) {
        return new Worker.Duty() {
            @Override
            public int work() {
                int count = poll(handler, Worker.BATCH);
                if (count == 0 && isExhausted()) {
                    detach();
                }
                return count;
            }

            @Override
            public boolean prepareToSleep() {
                return wakeOnEntry();
            }
        };
    }

    private void deliver(Entry entry, EventHandler handler, boolean endOfBatch) {
        try {
            EventView event = views.next();
            event.wrap(entry.event);
            event.endOfBatch(endOfBatch);
            call(handler, event, hasThread());
        } finally {
            views.expire();
            mailbox.finish(entry);
            endCall();
        }
    }
}
