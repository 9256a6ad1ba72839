package io.turnout.transport.common;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.Channel;
import io.netty.channel.ManualIoEventLoop;
import io.netty.util.concurrent.FastThreadLocalThread;
import io.turnout.broker.User;
import io.turnout.broker.assembly.RunningBroker;
import io.turnout.broker.spi.BrokerRuntime;
import io.turnout.broker.spi.BrokerSettings;
import io.turnout.broker.spi.Login;
import io.turnout.engine.Engine;
import io.turnout.engine.spi.EngineAccess;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/**
 * The one thread that runs every socket and every queue. A turn reads the ready sockets, lets the broker route and
 * deliver what they brought, and writes once to each socket that has output.
 */
final class ServerLoop {
    private static final System.Logger LOG = System.getLogger(WireServer.class.getName());
    private static final long NO_WAIT = -1;

    /** Nothing signals room in the ring, so the loop looks this often while a publisher waits for it. */
    private static final long ROOM_CHECK_NANOS = MICROSECONDS.toNanos(200);

    private static final long SHUTDOWN_TURN_NANOS = MILLISECONDS.toNanos(1);
    private static final long LAST_CONFIRMS_NANOS = SECONDS.toNanos(5);
    private static final long GOODBYE_NANOS = MILLISECONDS.toNanos(500);

    private final Thread thread = new FastThreadLocalThread(this::run, "turnout-wire");
    private final List<Channel> listening = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final Buffers buffers;
    private final EngineAccess engine;
    private final ManualIoEventLoop io;
    private final BrokerRuntime broker;
    private final Sockets sockets;
    private volatile boolean woken;
    private volatile boolean stopping;

    private ServerLoop(Engine engine, BrokerSettings settings, Limits limits) {
        this.engine = (EngineAccess) engine;
        buffers = new Buffers(limits.memoryBytes());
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
        sockets = new Sockets(broker, io, limits);
    }

    static ServerLoop start(Engine engine, BrokerSettings settings, Limits limits) {
        ServerLoop loop = new ServerLoop(engine, settings, limits);
        loop.thread.start();
        return loop;
    }

    /** Returns the listener with the address that it was given by the system. */
    Listener bind(Listener listener) {
        Channel channel = Acceptor.listen(listener, io, sockets, buffers);
        listening.add(channel);
        return new Listener(listener.protocol(), (InetSocketAddress) channel.localAddress(), listener.tls());
    }

    CompletableFuture<User> logIn(Login login, SocketAddress from) {
        CompletableFuture<User> outcome = new CompletableFuture<>();
        try {
            io.execute(() -> sockets.gate.logIn(login, from, outcome));
        } catch (RejectedExecutionException e) {
            outcome.completeExceptionally(LoginGate.stopping());
        }
        return outcome;
    }

    BrokerLoop forOtherThreads() {
        return new BrokerLoop(broker, io, () -> stopping);
    }

    /** Waits, for so long at most, until nothing more will go from this loop into the ring. */
    void endIntake(long patienceNanos) {
        Runnable end = () -> {
            sockets.forEach(wire -> wire.inbound.stopReading());
            broker.endIntake();
        };
        try {
            Executor loop = io.inEventLoop() ? Runnable::run : io;
            CompletableFuture.anyOf(CompletableFuture.runAsync(end, loop), ended)
                    .get(patienceNanos, NANOSECONDS);
        } catch (RejectedExecutionException stoppedAlready) {
            // Then nothing can.
        } catch (ExecutionException | TimeoutException e) {
            LOG.log(WARNING, "the engine is closing while the event loop may still publish", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Lets handlers finish with what has been published, since their own events may be for the queues, and then stops. */
    void stop() {
        if (!stopping && !io.inEventLoop() && !engine.isClosing()) {
            engine.drain(this::mayHoldUpRing);
        }
        stopping = true;
        wake();
        if (!io.inEventLoop()) {
            ended.join();
        }
    }

    private boolean mayHoldUpRing() {
        try {
            return forOtherThreads().call(running -> running.administration().shortage() != null);
        } catch (BrokerLoop.UnavailableException stoppedOrStuck) {
            return true;
        }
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
            if (sockets != null) {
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
    }

    private void serve() {
        try (broker) {
            Spinning spin = new Spinning();
            while (!stopping) {
                long start = System.nanoTime();
                boolean spinning = spin.isDue(start);
                if (turn(spinning ? NO_WAIT : sleepNanos())) {
                    long end = System.nanoTime();
                    spin.onWork(spinning ? start : end, end); // a turn that slept does not tell when it woke
                } else if (spinning) {
                    giveWay();
                }
                sockets.readSizes.endTurn();
                sockets.reviewThrottled();
                sockets.flush();
            }
            drain();
        }
    }

    /** The kernel may wake a local client on this very core, where it would wait for the spin to end. */
    @SuppressWarnings("ThreadPriorityCheck") // only latency depends on it
    private static void giveWay() {
        Thread.yield();
    }

    private long sleepNanos() {
        long nanos = broker.prepareToSleep();
        if (sockets.hasThrottled() && broker.shortage() == null) {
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
            return broker.poll() || worked;
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.log(ERROR, "internal error in the event loop, which carries on", e);
            return false;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // on this thread a listening socket closes at once
    private void drain() {
        listening.forEach(Channel::close);
        sockets.gate.close();
        sockets.forEach(wire -> wire.inbound.stopReading());
        turnUntil(broker::isSettled, LAST_CONFIRMS_NANOS);
        broker.beginShutdown();
        sockets.forEach(wire -> wire.evict("the server is stopping"));
        turnUntil(sockets::isEmpty, GOODBYE_NANOS);
        sockets.forEach(wire -> wire.abort("the server is stopping"));
        turnUntil(sockets::isEmpty, GOODBYE_NANOS);
    }

    private void turnUntil(BooleanSupplier done, long limitNanos) {
        long start = System.nanoTime();
        long waitNanos = NO_WAIT;
        do {
            turn(waitNanos);
            sockets.flush();
            waitNanos = SHUTDOWN_TURN_NANOS;
        } while (!done.getAsBoolean() && System.nanoTime() - start < limitNanos);
    }
}
