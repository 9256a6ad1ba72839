package io.turnout.bus;

import io.turnout.bus.spi.Acknowledgement;
import io.turnout.bus.spi.DeferringHandler;
import io.turnout.bus.spi.Inbox;
import io.turnout.bus.spi.Threads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The messages that wait for one handler. A pooled thread drains it while it has any, so a slow handler holds up
 * neither its link nor another subscription.
 */
final class Mailbox<M> implements Inbox<M> {
    /** After this many messages in a row more are likely, and a short sleep costs less than a wake-up for each. */
    private static final int STREAM = 8;

    private static final long GATHER_NS = 100_000;

    private record Entry<M>(@Nullable M message, Acknowledgement acknowledgement) {}

    private final Handler<M> handler;
    private final BusSettings settings;
    private final Consumer<Throwable> restartLink;
    private final int capacity;
    private final int batchLimit;

    /** Held while the handler runs. */
    private final ReentrantLock handling = new ReentrantLock();

    private final ArrayDeque<Entry<M>> waiting = new ArrayDeque<>();
    private final List<Entry<M>> batch = new ArrayList<>();
    private int handledInBatch;
    private int unhandled;
    /** How many of the unhandled came over earlier links. */
    private int inherited;

    private boolean draining;
    private volatile boolean closed;

    Mailbox(Handler<M> handler, BusSettings settings, Consumer<Throwable> restartLink) {
        this.handler = handler;
        this.settings = settings;
        this.restartLink = restartLink;
        this.capacity = settings.receiveBuffer();
        // The bus refills the rest of the buffer while a batch is handled.
        this.batchLimit = Math.max(1, capacity / 2);
    }

    @Override
    public synchronized boolean offer(@Nullable M message, Acknowledgement acknowledgement) {
        if (closed) {
            return true;
        }
        if (unhandled - inherited >= capacity) {
            return false;
        }
        unhandled++;
        waiting.add(new Entry<>(message, acknowledgement));
        if (!draining) {
            draining = true;
            Threads.POOL.execute(this::drain);
        }
        return true;
    }

    @Override
    public synchronized void put(@Nullable M message, Acknowledgement acknowledgement) throws InterruptedException {
        while (!offer(message, acknowledgement)) {
            wait();
        }
    }

    @Override
    public void handleNow(@Nullable M message, boolean endOfBatch) {
        handle(message);
        if (endOfBatch) {
            prepareToAcknowledge();
        }
    }

    /**
     * Makes room for a new link's whole prefetch, or its reader would wait here and hold up all else on that link. What
     * earlier links brought stays, up to a buffer's worth.
     */
    void renew() {
        int excess;
        synchronized (this) {
            excess = Math.max(0, waiting.size() - capacity);
            for (int i = 0; i < excess; i++) {
                waiting.removeLast();
            }
            unhandled -= excess;
            inherited = unhandled;
            notifyAll();
        }
        if (excess > 0) {
            settings.report(new BusException("a handler has stayed behind through several reconnections; it loses "
                    + excess + " messages, unless their queue delivers them again"));
        }
    }

    /** Stops the handler, and acknowledges what it has handled while the subscription is still there. */
    void close() {
        closed = true;
        handling.lock();
        try {
            finishBatch();
        } finally {
            handling.unlock();
        }
        synchronized (this) {
            waiting.clear();
            notifyAll();
        }
    }

    private void drain() {
        handling.lock();
        try {
            for (int streak = 0; takeBatch(); ) {
                streak += batch.size();
                while (handledInBatch < batch.size() && !closed) {
                    handle(batch.get(handledInBatch++).message());
                }
                finishBatch();
                if (streak >= STREAM && isEmpty()) {
                    streak = 0;
                    LockSupport.parkNanos(GATHER_NS);
                }
            }
        } finally {
            handling.unlock();
        }
    }

    private synchronized boolean isEmpty() {
        return waiting.isEmpty();
    }

    private synchronized boolean takeBatch() {
        while (batch.size() < batchLimit && !waiting.isEmpty()) {
            batch.add(waiting.remove());
        }
        draining = !batch.isEmpty() && !closed;
        return draining;
    }

    private void finishBatch() {
        int handled = handledInBatch;
        handledInBatch = 0;
        boolean acknowledging = handled > 0 && prepareToAcknowledge();
        int deferred = acknowledging && handler instanceof DeferringHandler<M> deferring ? deferring.deferred() : 0;
        int done = handled - deferred;
        synchronized (this) { // room comes first, since an acknowledgement brings more messages
            int leaving = deferred > 0 ? done : batch.size();
            unhandled -= leaving;
            inherited = Math.max(0, inherited - leaving);
            if (deferred > 0) {
                putBackFrom(done);
            }
            notifyAll();
        }
        for (int i = 0; acknowledging && i < Math.min(done, batch.size()); i++) {
            batch.get(i).acknowledgement().acknowledge(i == done - 1);
        }
        batch.clear();
    }

    /** Drops what earlier links brought: it can never be acknowledged, and the queue delivers it again. */
    private void putBackFrom(int first) {
        for (int i = batch.size() - 1; i >= first; i--) {
            waiting.addFirst(batch.get(i));
        }
        for (; inherited > 0; inherited--, unhandled--) {
            waiting.remove();
        }
    }

    private void handle(@Nullable M message) {
        try {
            if (message != null) {
                handler.onMessage(message);
            }
        } catch (Throwable e) {
            settings.report(new BusException("a handler failed on " + message + ": " + e, e));
        }
    }

    private boolean prepareToAcknowledge() {
        try {
            handler.beforeAcknowledging();
            return true;
        } catch (Throwable e) {
            restartLink.accept(e);
            return false;
        }
    }
}
