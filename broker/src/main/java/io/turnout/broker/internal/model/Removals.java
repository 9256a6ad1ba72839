package io.turnout.broker.internal.model;

import io.turnout.broker.internal.loop.Scheduler;
import io.turnout.broker.internal.loop.TimeSlice;
import io.turnout.broker.internal.loop.Work;
import io.turnout.broker.internal.store.Persistence;
import java.util.ArrayDeque;

/**
 * Clears away what a deleted queue, exchange or virtual host leaves behind. The thing itself goes at once for clients, and a queue
 * or an exchange also in the journal, so a crash in the middle leaves bindings with a missing end, which recovery drops. A virtual
 * host is gone from the journal only with the last of its queues.
 */
public final class Removals {
    private final Scheduler scheduler;
    private final Persistence persistence;
    private final Scheduler.Task task;
    private final ArrayDeque<Work> unfinished = new ArrayDeque<>();

    Removals(Scheduler scheduler, Persistence persistence) {
        this.scheduler = scheduler;
        this.persistence = persistence;
        task = scheduler.newTask(this::run);
    }

    /** Carries a removal out now if it is short, or if no task runs because records are being applied. */
    public void add(Work removal) {
        if (persistence.isWriter() ? scheduler.start(removal) : removal.run(TimeSlice.unlimited())) {
            unfinished.add(removal);
            task.wakeBehind();
        }
    }

    public boolean isIdle() {
        return unfinished.isEmpty();
    }

    public void finish() {
        run(TimeSlice.unlimited());
    }

    private boolean run(TimeSlice slice) {
        while (!unfinished.isEmpty() && !slice.isSpent()) {
            Work removal = unfinished.remove();
            if (removal.run(slice)) {
                unfinished.add(removal);
            }
        }
        return !unfinished.isEmpty();
    }
}
