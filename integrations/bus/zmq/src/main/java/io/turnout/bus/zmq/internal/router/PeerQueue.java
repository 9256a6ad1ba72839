package io.turnout.bus.zmq.internal.router;

import io.turnout.bus.zmq.internal.zmtp.Frames;
import io.turnout.bus.zmq.internal.zmtp.ZmtpConnection;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Sends one peer's messages, and keeps those that it cannot take yet. The router's thread alone uses it. */
final class PeerQueue {
    private static final long MAX_WAITING_BYTES = 64 * 1024 * 1024;
    /** How long a subscriber that is behind may slow publishers down. */
    private static final long PATIENCE_NS = TimeUnit.SECONDS.toNanos(1);

    private final ZmtpConnection connection;
    private final ScheduledExecutorService loop;
    private final Queue<byte[][]> messages = new ArrayDeque<>();
    private final Queue<byte[][]> publications = new ArrayDeque<>();
    private final Queue<Runnable> deferredAnswers = new ArrayDeque<>();
    private long waitingBytes;
    private boolean holding;
    /** Runs out while publications wait. */
    private Future<?> patience = CompletableFuture.completedFuture(null);

    PeerQueue(ZmtpConnection connection, ScheduledExecutorService loop) {
        this.connection = connection;
        this.loop = loop;
    }

    /** Returns false if too much waits already. */
    boolean send(byte[][] frames) {
        if (messages.isEmpty() && connection.hasRoom()) {
            connection.write(frames);
            return true;
        }
        return keep(frames, messages);
    }

    /** As {@link #send}, for what the peer may ask the router to hold. */
    boolean publish(byte[][] frames) {
        if (publications.isEmpty()) {
            if (!holding && connection.hasRoom()) {
                connection.write(frames);
                return true;
            }
            patience = loop.schedule(this::answerPublishers, PATIENCE_NS, TimeUnit.NANOSECONDS);
        }
        return keep(frames, publications);
    }

    void hold(boolean hold) {
        holding = hold;
        catchUp();
    }

    /** Tells whether publishers should wait for this peer. */
    boolean isWorthAwaiting() {
        return !patience.isDone();
    }

    /** Puts off a publisher's answer until this peer has caught up, which slows that publisher to this peer's pace. */
    void defer(Runnable answer) {
        deferredAnswers.add(answer);
    }

    void catchUp() {
        drain(messages);
        if (!holding) {
            drain(publications);
        }
        if (publications.isEmpty()) {
            answerPublishers();
        }
    }

    void discardPublications() {
        publications.forEach(frames -> waitingBytes -= Frames.size(frames));
        publications.clear();
        hold(false);
    }

    private void answerPublishers() {
        patience.cancel(false);
        while (!deferredAnswers.isEmpty()) {
            deferredAnswers.remove().run();
        }
    }

    /** An empty queue takes any one message, so a subscriber that is far behind can still be called. */
    private boolean keep(byte[][] frames, Queue<byte[][]> queue) {
        long size = Frames.size(frames);
        if (!queue.isEmpty() && waitingBytes + size > MAX_WAITING_BYTES) {
            return false;
        }
        waitingBytes += size;
        return queue.add(frames);
    }

    private void drain(Queue<byte[][]> queue) {
        while (!queue.isEmpty() && connection.hasRoom()) {
            waitingBytes -= Frames.size(queue.element());
            connection.write(queue.remove());
        }
    }
}
