package io.turnout.engine;

import io.turnout.engine.internal.EngineOptions;
import io.turnout.engine.internal.RunningEngine;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The options of an {@link Engine}. */
public final class EngineBuilder {
    private static final int MIB = 1 << 20;

    private int lanes = 1;
    private int ringSize = 1 << 16;
    private long ringBytes = 8 * MIB;
    private long spillBytes = 64 * MIB;
    private int maxBodyBytes = 16 * MIB;
    private WaitStrategy waitStrategy = WaitStrategy.SPIN_THEN_SLEEP;
    private ThreadFactory threadFactory = EngineBuilder::newUserThread;
    private Duration stallWarning = Duration.ofSeconds(1);
    private @Nullable ErrorHandler errorHandler;
    private @Nullable LongSupplier clock;

    EngineBuilder() {}

    /** Sets how many threads carry the subscriptions that are not isolated. The default is 1. */
    public EngineBuilder lanes(int lanes) {
        this.lanes = (int) inRange("lanes", lanes, 1, 1024);
        return this;
    }

    /** Sets how many events may be unread before publishers wait: a power of two. The default is 65,536. */
    public EngineBuilder ringSize(int events) {
        if (Integer.bitCount((int) inRange("ringSize", events, 1, 1 << 30)) != 1) {
            throw new IllegalArgumentException("ringSize must be a power of two, not " + events);
        }
        ringSize = events;
        return this;
    }

    /** Sets how much heap, allocated at the start, unread events may fill before publishers wait. The default is 8 MiB. */
    public EngineBuilder ringBytes(long bytes) {
        ringBytes = inRange("ringBytes", bytes, 0, 1L << 33);
        return this;
    }

    /** Sets how much handlers may publish while the ring is full, past which they throw. The default is 64 MiB. */
    public EngineBuilder spillBytes(long bytes) {
        spillBytes = inRange("spillBytes", bytes, 0, 1L << 33);
        return this;
    }

    /** Sets the size of the largest body. The default is 16 MiB, and the most is 512 MiB. */
    public EngineBuilder maxBodyBytes(int bytes) {
        maxBodyBytes = (int) inRange("maxBodyBytes", bytes, 0, 512 * MIB);
        return this;
    }

    public EngineBuilder waitStrategy(WaitStrategy waitStrategy) {
        this.waitStrategy = Objects.requireNonNull(waitStrategy, "waitStrategy");
        return this;
    }

    /**
     * Sets what makes the threads that deliver events, for instance to pin them to cores. Each task's
     * {@code toString} is its role: {@code turnout-lane-0}, {@code turnout-feeder}, or {@code turnout-} and a
     * subscription's name.
     */
    public EngineBuilder threadFactory(ThreadFactory threadFactory) {
        this.threadFactory = Objects.requireNonNull(threadFactory, "threadFactory");
        return this;
    }

    /** Sets what is told when a handler throws. The default logs a subscription's failures 1, 2, 4, 8 and so on. */
    public EngineBuilder errorHandler(ErrorHandler errorHandler) {
        this.errorHandler = errorHandler;
        return this;
    }

    /** Sets how long a subscription may hold up the ring before it is named in the log. The default is a second. */
    public EngineBuilder stallWarning(Duration duration) {
        stallWarning = Duration.ofMillis(
                inRange("stallWarning, in ms,", TimeUnit.MILLISECONDS.convert(duration), 1, Integer.MAX_VALUE));
        return this;
    }

    /** Sets the source of events' recorded times, in nanoseconds since 1970. The default follows the system clock. */
    public EngineBuilder clock(LongSupplier epochNanos) {
        clock = epochNanos;
        return this;
    }

    public Engine start() {
        return new RunningEngine(new EngineOptions(
                lanes,
                ringSize,
                ringBytes,
                spillBytes,
                maxBodyBytes,
                waitStrategy,
                threadFactory,
                stallWarning,
                errorHandler,
                clock));
    }

    /** Not a daemon, or accepted events would be lost silently when the main thread ends. */
    private static Thread newUserThread(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(false);
        return thread;
    }

    private static long inRange(String option, long value, long least, long most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(option + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }
}
