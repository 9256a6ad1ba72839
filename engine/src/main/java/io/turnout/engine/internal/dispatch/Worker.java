package io.turnout.engine.internal.dispatch;

import io.turnout.engine.WaitStrategy;
import io.turnout.engine.spi.DiskWaits;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A thread that does one duty, and waits between events as its strategy says. */
@SuppressWarnings("ThreadPriorityCheck") // yielding is part of the strategies; nothing relies on it
final class Worker {
    interface Duty {
        /** Does what there is to do now, and returns how many events that was. */
        int work();

        /** Arranges for {@link Worker#wake} to be called when there is work. Returns false if there may be some now. */
        boolean prepareToSleep();
    }

    static final int BATCH = 256;

    private static final long SPIN_NANOS = 30_000;
    private static final int SPINS_PER_CLOCK_READING = 16;
    private static final long HOLD_BACK_NANOS_PER_EVENT = 300;
    private static final long LONGEST_HOLD_BACK_NANOS = 40_000;
    private static final long LONGEST_SPINNING_HOLD_BACK_NANOS = 4_000;
    /** Fewer events than this in a row are no stream. */
    private static final int STREAM = 3;

    private final String name;
    private final WaitStrategy strategy;
    private volatile @Nullable Thread thread;
    private volatile boolean stopped;

    Worker(String name, WaitStrategy strategy) {
        this.name = name;
        this.strategy = strategy;
    }

    void start(ThreadFactory threads, Duty duty) {
        Runnable task = new Runnable() {
            @Override
            public void run() {
                Worker.this.run(duty);
            }

            @Override
            public String toString() {
                return name;
            }
        };
        Thread started = Objects.requireNonNull(threads.newThread(task), "the thread factory gave no thread");
        if (started.getName().startsWith("Thread-")) { // a name that the factory chose stays
            started.setName(name);
        }
        thread = started;
        started.start();
    }

    void wake() {
        LockSupport.unpark(thread);
    }

    void stop() {
        stopped = true;
        wake();
    }

    void interrupt() {
        Objects.requireNonNull(thread).interrupt();
    }

    void join(long nanos) throws InterruptedException {
        TimeUnit.NANOSECONDS.timedJoin(Objects.requireNonNull(thread), nanos);
    }

    /** Tells whether it was stopped, and is still in its last call. */
    boolean isFinishing() {
        return stopped && !hasEnded();
    }

    boolean isCurrentThread() {
        return Thread.currentThread().equals(thread);
    }

    boolean isHeldUpBy(DiskWaits disk) {
        Thread running = thread;
        return running != null && disk.holdsUp(running);
    }

    boolean waitsForCallersLock() {
        Thread running = thread;
        return running != null && LockWatch.waitsForCallersLock(running);
    }

    boolean hasEnded() {
        Thread running = thread;
        return running != null && !running.isAlive();
    }

    private void run(Duty duty) {
        long streamed = 0;
        int idleRounds = 0;
        long idleSince = 0;
        while (!stopped) {
            int events = duty.work();
            if (events > 0) {
                streamed += events;
                idleRounds = 0;
                if (events < BATCH && streamed >= STREAM && strategy != WaitStrategy.SLEEPING) {
                    holdBack(streamed * HOLD_BACK_NANOS_PER_EVENT);
                    streamed = 0;
                }
                continue;
            }
            streamed = 0;
            if (strategy == WaitStrategy.SLEEPING) {
                sleep(duty);
            } else if (strategy == WaitStrategy.BUSY_SPIN || ++idleRounds % SPINS_PER_CLOCK_READING != 0) {
                Thread.onSpinWait();
            } else if (idleRounds == SPINS_PER_CLOCK_READING) {
                idleSince = System.nanoTime();
            } else {
                idle(duty, System.nanoTime() - idleSince);
            }
        }
    }

    private void idle(Duty duty, long idleNanos) {
        if (idleNanos < SPIN_NANOS) {
            return;
        }
        // No yielding before sleep: a thread that yields its core cannot be woken back onto it, as a sleeper can.
        if (strategy == WaitStrategy.YIELDING) {
            Thread.yield();
        } else {
            sleep(duty);
        }
    }

    private void sleep(Duty duty) {
        if (duty.prepareToSleep()) {
            Thread.interrupted(); // a handler may have left the flag set, and parking would then return at once
            if (!stopped) {
                LockSupport.park(this);
            }
        } else {
            Thread.yield(); // a publisher has claimed a slot, and may need this core to fill it
        }
    }

    /**
     * A reader on a publisher's heels takes away each cache line that the publisher is about to write, and halves its
     * speed. So the reader holds back, for a time that grows only while events come faster than about 3 million a second.
     */
    private void holdBack(long wantedNanos) {
        boolean spinning = strategy == WaitStrategy.BUSY_SPIN;
        long nanos = Math.min(wantedNanos, spinning ? LONGEST_SPINNING_HOLD_BACK_NANOS : LONGEST_HOLD_BACK_NANOS);
        long start = System.nanoTime();
        if (nanos == LONGEST_HOLD_BACK_NANOS) {
            Thread.yield();
        }
        while (System.nanoTime() - start < nanos) {
            Thread.onSpinWait();
        }
    }
}
