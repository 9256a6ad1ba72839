package io.turnout.broker.internal.session;

import io.turnout.broker.internal.loop.Scheduler;
import io.turnout.broker.internal.loop.TimeSlice;
import io.turnout.broker.internal.loop.Work;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * One client's share of the event loop: its long operations, in order, and then its input. While an operation is under way the
 * client is neither read from nor answered, so to that client it is one step.
 */
final class Operations {
    private final Scheduler scheduler;
    private final Scheduler.Task task;
    private final ArrayDeque<Work> pending = new ArrayDeque<>(0);
    private final Work runPending = this::runPending;
    private @Nullable Runnable input;

    Operations(Scheduler scheduler) {
        this.scheduler = scheduler;
        task = scheduler.newClientTask(this::run);
    }

    /**
     * Carries an operation out now if it is short, and otherwise in slices. One that stops before its slice is spent is waiting for
     * something, and is tried again.
     */
    void perform(Work operation) {
        pending.add(operation);
        if (pending.size() > 1 || scheduler.start(runPending)) {
            task.wakeBehind();
        }
    }

    boolean isIdle() {
        return pending.isEmpty();
    }

    /** Finishes the operations in one go, for a caller that cannot wait. */
    void finish() {
        if (!pending.isEmpty()) {
            runPending(TimeSlice.unlimited());
        }
    }

    void handleInput(Runnable decoder) {
        input = decoder;
        task.runUnlessAwake();
    }

    /** Tells whether the client must give way, and if so has the decoder run again in its turn. */
    boolean mustWait(Runnable decoder) {
        if (pending.isEmpty() && !scheduler.slice().isSpent()) {
            return false;
        }
        input = decoder;
        task.wakeBehind();
        return true;
    }

    void spend(long steps) {
        scheduler.slice().spend(steps);
    }

    private boolean run(TimeSlice slice) {
        if (runPending(slice)) {
            if (!slice.isSpent()) {
                task.retry();
            }
            return slice.isSpent();
        }
        Runnable decoder = input;
        if (decoder != null) {
            input = null;
            decoder.run();
        }
        return false;
    }

    private boolean runPending(TimeSlice slice) {
        while (!pending.isEmpty()) {
            boolean more = false;
            try {
                more = pending.element().run(slice);
            } finally {
                if (!more) {
                    pending.remove();
                }
            }
            if (more) {
                return true;
            }
        }
        return false;
    }
}
