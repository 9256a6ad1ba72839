package io.turnout.bus.zmq;

import io.turnout.bus.spi.Threads;
import io.turnout.bus.vip.AgentSettings;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.zeromq.ZMQException;

/** The one thread that may touch an agent's socket. Any thread may hand it messages to send. */
final class Dealer {
    private static final int BURST = 256;

    /** After this many messages on end, more are likely, and a nap gathers them more cheaply than a wake-up for each. */
    private static final int STREAM = 8;

    private static final long GATHER_NS = 200_000;

    /** What the dealer's thread does with what arrives. None of it may wait. */
    interface Listener {
        void onFrames(byte[][] frames);

        /** Works off what could not be passed on at once, and tells whether some is left. */
        boolean catchUp();
    }

    @SuppressWarnings("ArrayRecordComponent") // never compared, and a copy would cost every message
    private record Outgoing(byte[][] frames, Runnable onSent) {}

    private final Queue<Outgoing> outgoing = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean asleep = new AtomicBoolean();
    private final CompletableFuture<Throwable> ended = new CompletableFuture<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final Selector selector;
    private final DealerSocket socket;

    Dealer(AgentSettings agent) throws IOException {
        socket = new DealerSocket(agent);
        selector = Selector.open();
    }

    void start(Listener listener) {
        Threads.POOL.execute(() -> serve(listener));
    }

    /** Completes with the cause when the socket is lost or closed. */
    CompletableFuture<Throwable> ended() {
        return ended;
    }

    void send(byte[][] frames, Runnable onSent) {
        outgoing.add(new Outgoing(frames, onSent));
        if (asleep.get() && asleep.compareAndSet(true, false)) {
            selector.wakeup();
        }
    }

    /** Has the listener catch up soon. */
    void wake() {
        selector.wakeup();
    }

    /** Closes after one last message. */
    void closeWith(byte[][] frames) {
        send(frames, () -> {
            socket.linger();
            end(new IOException("the connection is closed"));
        });
        stopped.join();
    }

    void close() {
        end(new IOException("the connection is closed"));
        stopped.join();
    }

    private void end(Throwable cause) {
        if (ended.complete(cause)) {
            selector.wakeup();
        }
    }

    private void serve(Listener listener) {
        try (selector;
                socket) {
            socket.connect(selector, this::end);
            long streak = 0;
            while (!ended.isDone()) {
                boolean behind = listener.catchUp();
                int moved = sendSome() + receiveSome(listener);
                streak += moved;
                if (moved == 0) {
                    if (streak >= STREAM) {
                        LockSupport.parkNanos(GATHER_NS);
                    } else {
                        sleep(behind);
                    }
                    streak = 0;
                }
            }
        } catch (ZMQException e) {
            end(new IOException(
                    e.getCause() == null
                            ? zmq.ZError.toString(e.getErrorCode())
                            : e.getCause().toString(),
                    e));
        } catch (IOException | RuntimeException e) {
            end(e);
        } finally {
            stopped.complete(null);
        }
    }

    private int sendSome() {
        int count = 0;
        for (Outgoing next; count < BURST && !ended.isDone() && (next = outgoing.peek()) != null; count++) {
            if (!socket.send(next.frames())) {
                break;
            }
            outgoing.remove().onSent().run();
        }
        return count;
    }

    private int receiveSome(Listener listener) {
        int count = 0;
        for (byte[][] next; count < BURST && (next = socket.receive()) != null; count++) {
            listener.onFrames(next);
        }
        return count;
    }

    private void sleep(boolean briefly) throws IOException {
        asleep.set(true);
        if (!socket.isReady(!outgoing.isEmpty())) {
            selector.select(key -> {}, briefly ? 1 : 0);
        }
        asleep.set(false);
    }
}
