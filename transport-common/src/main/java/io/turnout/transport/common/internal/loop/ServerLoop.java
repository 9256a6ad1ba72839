package io.turnout.transport.common.internal.loop;

import static io.turnout.transport.common.internal.Logging.LOG;
import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.ManualIoEventLoop;
import io.netty.util.concurrent.FastThreadLocalThread;
import io.turnout.broker.User;
import io.turnout.broker.assembly.RunningBroker;
import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.BrokerRuntime;
import io.turnout.broker.spi.BrokerSettings;
import io.turnout.broker.spi.Login;
import io.turnout.engine.Engine;
import io.turnout.transport.common.connection.ConnectionLimits;
import io.turnout.transport.common.connection.Connections;
import io.turnout.transport.common.internal.buffer.BufferPool;
import io.turnout.transport.common.internal.login.LoginGate;
import io.turnout.transport.common.socket.ListeningSocket;
import java.net.SocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that runs every socket and every queue. Each pass of the loop, called a turn, reads the ready sockets, lets the broker route and
 * deliver what they brought, and writes once to each socket that has output.
 */
public final class ServerLoop {
    private static final long NO_WAIT = -1;

    /** Nothing signals room in the ring, so the loop looks this often while a publisher waits for it. */
    private static final long ROOM_CHECK_NANOS = MICROSECONDS.toNanos(200);

    private static final long SHUTDOWN_TURN_NANOS = MILLISECONDS.toNanos(1);
    private static final long LAST_CONFIRMS_NANOS = SECONDS.toNanos(5);
    private static final long GOODBYE_NANOS = MILLISECONDS.toNanos(500);

    private final Thread thread = new FastThreadLocalThread(this::run, "turnout-wire");
    private final List<Channel> listening = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final CompletableFuture<Error> failed = new CompletableFuture<>();
    private final BufferPool buffers;

    private final ManualIoEventLoop io;
    private final BrokerRuntime broker;
    private final Connections connections;
    private volatile boolean woken;
    private volatile boolean stopping;
    private @Nullable Error failure;

    private ServerLoop(Engine engine, BrokerSettings settings, ConnectionLimits limits) {

        buffers = new BufferPool(settings.memory().output.limitBytes());
        io = new ManualIoEventLoop(thread, ListeningSocket.ioHandlers()) {
            @Override
            protected boolean canBlock() {
                return !woken;
            }
        };
        try {
            broker = RunningBroker.open(engine, settings, this::wake);
        } catch (RuntimeException e) {
            stopping = true;
            thread.start(); // only its own thread can release the event loop
            throw e;
        }
        connections = new Connections(broker, settings.memory(), io, limits, this::fail);
    }

    public static ServerLoop start(Engine engine, BrokerSettings settings, ConnectionLimits limits) {
        ServerLoop loop = new ServerLoop(engine, settings, limits);
        loop.thread.start();
        return loop;
    }

    public EventLoop executor() {
        return io;
    }

    public ByteBufAllocator allocator() {
        return buffers;
    }

    public Connections connections() {
        return connections;
    }

    public Broker broker() {
        return broker;
    }

    public boolean isStopping() {
        return stopping;
    }

    /** Completes once an error has ended the loop and its sockets are closed. */
    public CompletableFuture<Error> whenFailed() {
        return failed.copy();
    }

    /** Ends the loop, on its own thread. An error can strike between any two steps, so nothing can be trusted after one. */
    public void fail(Error cause) {
        if (failure == null) {
            failure = cause;
            stopping = true;
            broker.onFailure(cause);
        }
    }

    /** Has a listening socket closed as the first step of stopping. */
    public void closeAtStop(Channel listener) {
        listening.add(listener);
    }

    public CompletableFuture<User> logIn(Login login, SocketAddress from) {
        CompletableFuture<User> outcome = new CompletableFuture<>();
        try {
            io.execute(() -> connections.gate.logIn(login, from, outcome));
        } catch (RejectedExecutionException e) {
            outcome.completeExceptionally(LoginGate.stopping());
        }
        return outcome;
    }

    /** Waits, for so long at most, until nothing more will go from this loop into the ring. */
    public void endIntake(long timeoutNanos) {
        try {
            Executor loop = io.inEventLoop() ? Runnable::run : io;
            CompletableFuture.anyOf(CompletableFuture.runAsync(this::endIntakeNow, loop), ended)
                    .get(timeoutNanos, NANOSECONDS);
        } catch (RejectedExecutionException stoppedAlready) {
            // A loop that has stopped publishes nothing.
        } catch (ExecutionException | TimeoutException e) {
            LOG.log(WARNING, "the server or its engine is closing while the event loop may still publish", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Tells whether {@link #stop} would wait for the loop, which it does on other threads while the loop runs. */
    public boolean isRunningElsewhere() {
        return !stopping && !io.inEventLoop();
    }

    /** Stops, and on another thread waits until that is done. */
    public void stop() {
        stopping = true;
        wake();
        if (!io.inEventLoop()) {
            ended.join();
        }
    }

    private void endIntakeNow() {
        connections.stopReading();
        broker.endIntake();
    }

    private void wake() {
        if (!io.inEventLoop()) {
            woken = true;
            io.wakeup();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the loop below is the wait
    private void run() {
        try {
            if (connections != null) {
                serve();
            }
        } finally {
            io.shutdownGracefully(0, 0, SECONDS);
            while (!io.isTerminated()) {
                io.runNow();
            }
            buffers.releaseSpares();
            ended.complete(true);
        }
        if (failure != null) {
            try {
                LOG.log(ERROR, "the server has stopped after an error in its event loop", failure);
            } finally {
                failed.complete(failure);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // on this thread a listening socket closes at once
    private void serve() {
        try (broker) {
            try {
                turnUntilStopped();
                if (failure == null) {
                    drain();
                }
            } catch (Error e) {
                fail(e);
            }
            if (failure
                    instanceof
                    OutOfMemoryError) { // first, as a program that ends on one may be able to do nothing else
                thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
            }
            if (failure != null) {
                listening.forEach(Channel::close);
                connections.gate.close();
                connections.abortAll("the server has failed");
            }
        } catch (Error e) {
            fail(e);
        }
    }

    private void turnUntilStopped() {
        SpinPolicy spin = new SpinPolicy();
        while (!stopping) {
            long start = System.nanoTime();
            boolean spinning = spin.isDue(start);
            if (turn(spinning ? NO_WAIT : sleepNanos())) {
                long end = System.nanoTime();
                spin.onWork(spinning ? start : end, end); // a turn that slept does not tell when it woke
            } else if (spinning) {
                giveWay();
            }
            connections.readSizes.endTurn();
            connections.reviewThrottled();
            connections.flush();
        }
    }

    /** The kernel may wake a local client on this very core, where it would wait for the spin to end. */
    @SuppressWarnings("ThreadPriorityCheck") // only latency depends on it
    private static void giveWay() {
        Thread.yield();
    }

    private long sleepNanos() {
        long nanos = broker.prepareToSleep();
        if (connections.hasThrottled() && broker.shortage() == null) {
            nanos = Math.min(nanos, ROOM_CHECK_NANOS);
        }
        return nanos > 0 ? nanos : NO_WAIT;
    }

    private boolean turn(long waitNanos) {
        try {
            boolean worked = io.run(waitNanos) > 0;
            if (woken) {
                woken = false;
            }
            return (failure == null && broker.poll()) || worked;
        } catch (RuntimeException e) {
            LOG.log(ERROR, "internal error in the event loop, which carries on", e);
            return false;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // on this thread a listening socket closes at once
    private void drain() {
        listening.forEach(Channel::close);
        connections.gate.close();
        endIntakeNow();
        turnUntil(broker::isSettled, LAST_CONFIRMS_NANOS);
        broker.beginShutdown();
        connections.evictAll(Broker.STOPPING);
        turnUntil(connections::isEmpty, GOODBYE_NANOS);
        connections.abortAll(Broker.STOPPING);
        turnUntil(connections::isEmpty, GOODBYE_NANOS);
    }

    private void turnUntil(BooleanSupplier done, long limitNanos) {
        long start = System.nanoTime();
        long waitNanos = NO_WAIT;
        do {
            turn(waitNanos);
            connections.flush();
            waitNanos = Math.min(sleepNanos(), SHUTDOWN_TURN_NANOS);
        } while (!done.getAsBoolean() && System.nanoTime() - start < limitNanos);
    }
}
