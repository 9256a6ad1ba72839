package io.turnout.bus;

import io.turnout.bus.spi.Acknowledgement;
import io.turnout.bus.spi.Inbox;
import io.turnout.bus.spi.Threads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The messages that wait for one handler. A pooled thread drains it while it has any, so a slow handler holds up
 * neither its link nor another subscription.
 */
final class Mailbox<M> implements Inbox<M> {
    private record Letter<M>(@Nullable M message, Acknowledgement acknowledgement) {}

    private final Handler<M> handler;
    private final BusSettings settings;
    private final Consumer<Throwable> restartLink;
    private final int capacity;
    private final int batchLimit;

    /** Held while the handler runs. */
    private final ReentrantLock handling = new ReentrantLock();

    private final ArrayDeque<Letter<M>> waiting = new ArrayDeque<>();
    private final List<Letter<M>> batch = new ArrayList<>();
    private int handledInBatch;
    private int unhandled;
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
        if (unhandled >= capacity) {
            return false;
        }
        unhandled++;
        waiting.add(new Letter<>(message, acknowledgement));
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
            while (takeBatch()) {
                while (handledInBatch < batch.size() && !closed) {
                    handle(batch.get(handledInBatch++).message());
                }
                finishBatch();
            }
        } finally {
            handling.unlock();
        }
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
        synchronized (this) { // room comes first, since an acknowledgement brings more messages
            unhandled -= batch.size();
            notifyAll();
        }
        for (int i = 0; acknowledging && i < Math.min(handled, batch.size()); i++) {
            batch.get(i).acknowledgement().acknowledge(i == handled - 1);
        }
        batch.clear();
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
