package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.assembly.RunningBroker;
import io.turnout.broker.spi.BrokerRuntime;
import io.turnout.broker.spi.BrokerSettings;
import io.turnout.broker.spi.MemoryBudget;
import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/** A broker that the test's own thread drives, with a clock that the test moves. */
final class Rig implements AutoCloseable {
    static final long MEMORY = 64 << 20;
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(60);

    final Engine engine = Engine.start();
    final Journal journal;
    final MemoryBudget budget;
    final BrokerRuntime broker;
    private final AtomicLong millis = new AtomicLong(System.currentTimeMillis());
    private boolean closed;

    static MemoryBudget budgetFor(long queueLimitBytes) {
        long heapBytes = Runtime.getRuntime().maxMemory();
        return new MemoryBudget(heapBytes, heapBytes, queueLimitBytes, 16 << 20);
    }

    Rig(
            Function<Engine, Journal> attach,
            long memoryBytes,
            Users users,
            List<LoginHook> logins,
            List<MessageHook> hooks) {
        this(attach, memoryBytes, users, logins, hooks, false);
    }

    private Rig(
            Function<Engine, Journal> attach,
            long memoryBytes,
            Users users,
            List<LoginHook> logins,
            List<MessageHook> hooks,
            boolean replica) {
        journal = attach.apply(engine);
        budget = budgetFor(memoryBytes);
        InstantSource clock = new InstantSource() {
            @Override
            public Instant instant() {
                return Instant.ofEpochMilli(millis());
            }

            @Override
            public long millis() { // without the garbage of an Instant
                return millis.get();
            }
        };
        try {
            BrokerSettings settings = new BrokerSettings(journal, users, logins, hooks, budget, clock, Map.of());
            broker = replica
                    ? RunningBroker.openReplica(engine, settings, () -> {})
                    : RunningBroker.open(engine, settings, () -> {});
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
    }

    static Rig inMemory() {
        return of(engine -> null, MEMORY);
    }

    static Rig on(Path directory) {
        return of(engine -> Journal.attach(engine, directory), MEMORY);
    }

    static Rig of(Function<Engine, Journal> attach, long memoryBytes) {
        return new Rig(attach, memoryBytes, Users.of(User.guest()), List.of(), List.of());
    }

    static Rig replica(Function<Engine, Journal> attach) {
        return new Rig(attach, MEMORY, Users.of(User.guest()), List.of(), List.of(), true);
    }

    long nowMillis() {
        return millis.get();
    }

    Peer connect() {
        return connect(User.guest());
    }

    Peer connect(User user) {
        return new Peer(this, user, "/");
    }

    void advance(long elapsedMillis) {
        millis.addAndGet(elapsedMillis);
    }

    void pass(long elapsedMillis) {
        advance(elapsedMillis);
        settle();
    }

    /** Polls until the broker has nothing more to do by itself. */
    void settle() {
        until(() -> !broker.poll() && broker.isSettled() && !((RunningBroker) broker).isReading());
    }

    void until(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - start).as("time spent waiting").isLessThan(PATIENCE_NANOS);
            if (!broker.poll()) {
                LockSupport.parkNanos(20_000);
            }
        }
    }

    /** Copies the journal as {@code kill -9} would leave it at this moment. */
    void copyAsIfKilled(Path target) throws IOException {
        Path source = journal.directory();
        Files.copy(source.resolve("state"), target.resolve("state")); // first, so that it is not ahead of the rest
        try (Stream<Path> files = Files.walk(source)) {
            for (Path file : files.toList()) {
                Path copy = target.resolve(source.relativize(file));
                if (!Files.exists(copy) && !file.endsWith("lock")) {
                    Files.copy(file, copy);
                }
            }
        }
    }

    @Override
    public void close() {
        stopBroker();
        engine.close();
    }

    /** Leaves the engine and its journal open. */
    void stopBroker() {
        if (!closed) {
            closed = true;
            broker.close();
        }
    }
}
