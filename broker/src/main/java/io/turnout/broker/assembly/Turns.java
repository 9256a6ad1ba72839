package io.turnout.broker.assembly;

import io.turnout.broker.internal.loop.Scheduler;
import io.turnout.broker.internal.loop.SteadyClock;
import io.turnout.broker.internal.loop.Timers;
import io.turnout.broker.internal.model.Hosts;
import io.turnout.broker.internal.queue.Arrivals;
import io.turnout.broker.internal.queue.DeadLetters;
import io.turnout.broker.internal.queue.OwnEvents;
import io.turnout.broker.internal.session.AckTimers;
import io.turnout.broker.internal.session.Clients;
import io.turnout.broker.internal.session.Confirmer;
import io.turnout.broker.internal.session.DeliveryMeter;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.internal.store.Storage;
import java.util.concurrent.TimeUnit;

/** Runs the broker's parts in order, once for each turn of the event loop, and says how long the loop may sleep. */
final class Turns {
    /** What it costs to answer a request, such as a declaration. */
    private static final int REQUEST_STEPS = 64;

    /** How long a client's own publishes are waited for, behind one that another thread is in the middle of. */
    private static final long CATCH_UP_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    /** The sleep while the ring is busy with events for others, whose publishers would pay for each wake-up. */
    private static final long NAP_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

    private static final long LONGEST_SLEEP_MILLIS = 1000;

    private final SteadyClock clock;
    private final Scheduler scheduler;
    private final Timers timers;
    private final Storage storage;
    private final Persistence persistence;
    private final Hosts hosts;
    private final OwnEvents own;
    private final Arrivals arrivals;
    private final DeadLetters deadLetters;
    private final Clients clients;
    private final Confirmer confirmer;
    private final AckTimers ackTimers;
    private final DeliveryMeter deliveries;
    private final Runnable catchUp = this::runUntilCaughtUp;
    private long positionAtLastSleep;
    private boolean workedSinceSleep;

    Turns(
            SteadyClock clock,
            Scheduler scheduler,
            Timers timers,
            Storage storage,
            Persistence persistence,
            Hosts hosts,
            OwnEvents own,
            Arrivals arrivals,
            DeadLetters deadLetters,
            Clients clients,
            Confirmer confirmer,
            AckTimers ackTimers,
            DeliveryMeter deliveries) {
        this.deliveries = deliveries;
        this.clock = clock;
        this.scheduler = scheduler;
        this.timers = timers;
        this.storage = storage;
        this.persistence = persistence;
        this.hosts = hosts;
        this.own = own;
        this.arrivals = arrivals;
        this.deadLetters = deadLetters;
        this.clients = clients;
        this.confirmer = confirmer;
        this.ackTimers = ackTimers;
    }

    /** Returns whether any of the turn's work concerned a client. */
    boolean run(boolean journalMoved) {
        storage.poll(journalMoved);
        clock.tick();
        boolean worked = scheduler.runBusy();
        worked |= round();
        worked |= deliveries.endTurn();
        worked |= storage.freePurged();
        storage.trim();
        persistence.endTurn();
        confirmer.report();
        ackTimers.fire();
        worked |= arrivals.takeConcernedClients();
        workedSinceSleep |= worked;
        return worked;
    }

    /** Arranges to be woken, and returns the longest that the loop may sleep, in nanoseconds. */
    long prepareToSleep() {
        if (scheduler.hasWork()
                || hosts.hasWork()
                || storage.hasWork()
                || deliveries.hasWork()
                || confirmer.hasWork()) {
            return 0;
        }
        long dueMillis =
                Math.min(Math.min(timers.nextMillis(), ackTimers.nextMillis()), persistence.nextUpkeepMillis());
        long nanos =
                TimeUnit.MILLISECONDS.toNanos(Math.max(0, Math.min(LONGEST_SLEEP_MILLIS, dueMillis - clock.millis())));
        if (scheduler.hasRetries()) {
            nanos = Math.min(nanos, NAP_NANOS);
        }
        if (arrivals.isHeldBack()) {
            return nanos;
        }
        boolean busyForOthers = arrivals.position() > positionAtLastSleep && !workedSinceSleep;
        workedSinceSleep = false;
        positionAtLastSleep = arrivals.position();
        if (!own.isSettled() || deadLetters.pollsRing() || busyForOthers) {
            return Math.min(nanos, NAP_NANOS);
        }
        return arrivals.wakeOnNextEvent() ? nanos : 0;
    }

    boolean isSettled() {
        return own.isSettled() && confirmer.isSettled() && clients.areIdle();
    }

    void catchUp() {
        scheduler.slice().spend(REQUEST_STEPS);
        scheduler.runForOthers(catchUp);
    }

    private void runUntilCaughtUp() {
        clock.tick();
        round();
        if (own.hasUnread()) {
            long start = System.nanoTime();
            while (arrivals.read()
                    && own.hasUnread()
                    && !arrivals.isHeldBack()
                    && System.nanoTime() - start < CATCH_UP_NANOS) {
                Thread.onSpinWait();
            }
        }
    }

    /** What is queued goes out before what arrives, so that the queues are empty again and arrivals take the fast path. */
    private boolean round() {
        boolean worked = scheduler.runWoken();
        arrivals.read();
        hosts.applyDeletions();
        timers.check();
        worked |= scheduler.runWoken();
        return worked;
    }
}
