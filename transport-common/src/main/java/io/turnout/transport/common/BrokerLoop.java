package io.turnout.transport.common;

import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.MemoryBudget;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The way to a server's broker from other threads: as tasks on its event loop, which must not wait. */
public final class BrokerLoop {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** The event loop has stopped, or does not answer. */
    public static final class UnavailableException extends IllegalStateException {
        private static final long serialVersionUID = 1;

        public UnavailableException(String message) {
            super(message);
        }
    }

    private final Broker broker;
    private final ScheduledExecutorService executor;
    private final BooleanSupplier stopping;
    private final Consumer<Error> onError;
    private final MemoryBudget memory;

    BrokerLoop(
            Broker broker,
            ScheduledExecutorService executor,
            BooleanSupplier stopping,
            Consumer<Error> onError,
            MemoryBudget memory) {
        this.memory = memory;
        this.onError = onError;
        this.broker = broker;
        this.executor = executor;
        this.stopping = stopping;
    }

    /** Runs a task soon, unless its future has been completed by then. */
    public <T extends @Nullable Object> CompletableFuture<T> submit(Function<Broker, T> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        try {
            executor.execute(() -> run(task, result));
        } catch (RejectedExecutionException e) {
            result.completeExceptionally(stopped());
        }
        return result;
    }

    /**
     * Runs a task, and returns or throws what it does. The event loop itself must not call this.
     *
     * @throws UnavailableException after 10 seconds without an answer
     */
    public <T extends @Nullable Object> T call(Function<Broker, T> task) {
        return await(submit(task), TIMEOUT);
    }

    /** Waits for something that the event loop completes, and throws what it fails with. */
    public static <T extends @Nullable Object> T await(CompletableFuture<T> result, Duration timeout) {
        try {
            return result.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof TimeoutException) {
                throw new UnavailableException("the broker did not answer in " + timeout.toSeconds() + " s");
            }
            throw e.getCause() instanceof RuntimeException thrown ? thrown : e;
        }
    }

    /** Returns the server's accounts, which can be read without waiting for the event loop. */
    public MemoryBudget memory() {
        return memory;
    }

    /** Returns the event loop, for timers. */
    public ScheduledExecutorService executor() {
        return executor;
    }

    private <T extends @Nullable Object> void run(Function<Broker, T> task, CompletableFuture<T> result) {
        try {
            if (stopping.getAsBoolean()) {
                throw stopped();
            } else if (!result.isDone()) {
                broker.catchUp(); // so that the answer includes what a client did before it asked
                result.complete(task.apply(broker));
            }
        } catch (RuntimeException e) {
            result.completeExceptionally(e);
        } catch (Error e) {
            onError.accept(e);
            result.completeExceptionally(e);
        }
    }

    private static UnavailableException stopped() {
        return new UnavailableException(Broker.STOPPING);
    }
}
