package io.turnout.engine.internal.dispatch;

import io.turnout.engine.Event;
import java.lang.System.Logger.Level;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Polls a mailbox for one {@link Flow.Subscriber}, as far as its demand goes. All signals come from one task at a time. */
final class FlowFeed implements Flow.Subscription {
    private final Flow.Subscriber<? super Event> subscriber;
    private final Executor executor;
    private final AtomicLong demand = new AtomicLong();
    /** Reasons to run the task. It starts at one, to keep the task out until {@code onSubscribe} has returned. */
    private final AtomicInteger signals = new AtomicInteger(1);

    private volatile @Nullable Member member;
    private volatile @Nullable Throwable failure;
    private volatile boolean done;

    FlowFeed(Flow.Subscriber<? super Event> subscriber, Executor executor) {
        this.subscriber = Objects.requireNonNull(subscriber);
        this.executor = executor;
    }

    /** Returns an executor of one thread, which ends when it has been idle for a moment. */
    static Executor ownThread(String name) {
        return new ThreadPoolExecutor(
                0,
                1,
                100,
                TimeUnit.MILLISECONDS,
                new LinkedBlockingQueue<>(),
                task -> new Thread(task, "turnout-" + name));
    }

    void start(Dispatcher dispatcher, SubscriptionPlan plan) {
        try {
            member = dispatcher.join(plan, this::signal);
        } catch (IllegalArgumentException | IllegalStateException refused) {
            failure = refused;
        }
        try {
            subscriber.onSubscribe(this);
        } catch (RuntimeException thrown) {
            failure = thrown;
        }
        schedule();
    }

    @Override
    public void request(long count) {
        if (count <= 0) {
            failure = new IllegalArgumentException("a request must be positive (rule 3.9), not " + count);
        } else {
            demand.accumulateAndGet(count, (sum, more) -> sum + more < 0 ? Long.MAX_VALUE : sum + more);
        }
        signal();
    }

    @Override
    public void cancel() {
        done = true;
        Member joined = member;
        if (joined != null) {
            joined.detach();
        }
    }

    private void signal() {
        if (signals.getAndIncrement() == 0) {
            schedule();
        }
    }

    private void schedule() {
        try {
            executor.execute(this::run);
        } catch (RuntimeException | Error rejected) {
            fail(rejected);
        }
    }

    private void run() {
        for (int seen = signals.get(); seen != 0; seen = signals.addAndGet(-seen)) {
            drain();
        }
    }

    private void drain() {
        Member joined = member;
        while (!done && failure == null && joined != null) {
            boolean exhausted = joined.isExhausted();
            if (exhausted && joined.missed() > 0) {
                failure = new IllegalStateException(
                        "the engine closed before " + joined.missed() + " events had reached this flow");
            } else if (exhausted) {
                cancel();
                signalEnd(subscriber::onComplete);
            } else if (demand.get() == 0 || (joined.poll(this::pass, 1) == 0 && joined.wakeOnEntry())) {
                return;
            }
        }
        Throwable error = failure;
        if (error != null) {
            fail(error);
        }
    }

    private void pass(Event event) {
        demand.decrementAndGet();
        try {
            subscriber.onNext(event.copy());
        } catch (RuntimeException thrown) {
            failure = thrown;
        }
    }

    private void fail(Throwable error) {
        if (!done) {
            cancel();
            signalEnd(() -> subscriber.onError(error));
        }
    }

    /** This may run on a thread of the engine's, which a subscriber must not be able to end. */
    private static void signalEnd(Runnable signal) {
        try {
            signal.run();
        } catch (RuntimeException | Error thrown) {
            Log.write(Level.ERROR, "a flow's subscriber threw when told of the flow's end", thrown);
        }
    }
}
