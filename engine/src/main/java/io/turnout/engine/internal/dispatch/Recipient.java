package io.turnout.engine.internal.dispatch;

import io.turnout.engine.ErrorHandler;
import io.turnout.engine.Event;
import io.turnout.engine.EventHandler;
import io.turnout.engine.Subscription;
import io.turnout.engine.spi.Standstill;
import io.turnout.engine.spi.SubscriptionStatus;
import java.lang.System.Logger.Level;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** What all subscriptions share: calling a handler safely, counting, and waiting for the end. */
abstract class Recipient implements Subscription {
    private static final VarHandle CALL;
    private static final VarHandle DELIVERED;

    static {
        try {
            CALL = MethodHandles.lookup().findVarHandle(Recipient.class, "call", long.class);
            DELIVERED = MethodHandles.lookup().findVarHandle(Recipient.class, "delivered", long.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final String name;
    private final Dispatcher dispatcher;
    private final @Nullable ErrorHandler errorHandler;
    /** Twice the sequence of the latest call, plus one while it runs: one word, so that both are read together. */
    private volatile long call = -2;

    private volatile long delivered;
    private volatile long failed;

    Recipient(String name, Dispatcher dispatcher) {
        this.name = name;
        this.dispatcher = dispatcher;
        errorHandler = dispatcher.options.errorHandler();
    }

    /** Stops further calls, and counts the events that are lost by that. May be called again. */
    abstract void detach();

    /** Takes no new events, and arranges to end after the earlier ones. May be called again. */
    abstract void beginClosing();

    /** Tells whether closing is done, but for a call that may be running. */
    abstract boolean hasClosed();

    /** Tells whether closing waits for events that have found no room in the ring. */
    abstract boolean waitsForSpill();

    /** Returns the engine's thread that calls the handler, or null for one that is polled. */
    abstract @Nullable Worker worker();

    abstract SubscriptionStatus status();

    final void beginCall(long sequence) {
        call = sequence << 1 | 1;
    }

    final void endCall() {
        CALL.setRelease(this, (long) CALL.get(this) & ~1L);
    }

    final boolean isRunning() {
        return (call & 1) != 0;
    }

    /** Returns the sequence of the call that runs or last ran, or -1. */
    final long lastCalled() {
        return call >> 1;
    }

    /** Calls the handler. An interrupt stays on a user's thread, but on the engine's would trip the next handler. */
    final void call(EventHandler handler, Event event, boolean enginesThread) {
        DELIVERED.setOpaque(this, (long) DELIVERED.get(this) + 1);
        try {
            handler.onEvent(event);
        } catch (Throwable error) { // an Error too: it must not take the lane from the other subscriptions
            report(event, error);
            if (error instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
        }
        if (enginesThread) {
            Thread.interrupted();
        }
    }

    @Override
    public final void close() {
        Worker worker = worker();
        if (isRunning() && worker != null && worker.isCurrentThread()) {
            detach();
            return;
        }
        dispatcher.sendOpenBatches();
        beginClosing();
        if (advanceClosing()) {
            return;
        }
        Standstill standstill = new Standstill(dispatcher.ring::lastSequence);
        // A lane that is locked out also holds up, through a full ring, the events of those with their own threads.
        LockWatch locks = new LockWatch(() -> isLockedOut() || (waitsForSpill() && dispatcher.isAnyHandlerLockedOut()));
        dispatcher.ring.handlers().await(() -> advanceClosing() || givesUp(standstill) || locks.isDeadlocked());
    }

    @Override
    public final void discard() {
        detach();
        LockWatch locks = new LockWatch(this::isLockedOut);
        dispatcher.ring.handlers().await(() -> !isRunning() || waitsForDisk() || locks.isDeadlocked());
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final long delivered() {
        return delivered;
    }

    @Override
    public final long failed() {
        return failed;
    }

    @Override
    public final String toString() {
        return "subscription '" + name + "'";
    }

    private boolean advanceClosing() {
        if (hasClosed()) {
            return !isRunning();
        }
        if (waitsForSpill()) {
            dispatcher.makeRoomForSpill();
        }
        return false;
    }

    /** The caller may have the journal's close to run next, which is what would end the wait. */
    private boolean givesUp(Standstill standstill) {
        boolean heldUp = waitsForDisk() || (waitsForSpill() && dispatcher.isSpillHeldUp(standstill));
        if (heldUp) {
            Log.write(
                    Level.WARNING,
                    this + " is closed, but a full or failed disk or a full server holds up its last events;"
                            + " it is given them afterwards",
                    null);
        }
        return heldUp;
    }

    private boolean isLockedOut() {
        Worker worker = worker();
        return worker != null && worker.waitsForCallersLock();
    }

    private boolean waitsForDisk() {
        Worker worker = worker();
        return worker != null && dispatcher.isHeldUp(worker);
    }

    private void report(Event event, Throwable error) {
        long count = failed + 1;
        failed = count;
        try {
            if (errorHandler != null) {
                errorHandler.onError(this, event, error);
            } else if (Long.bitCount(count) == 1) {
                Log.write(
                        Level.ERROR, this + " threw on event " + event.sequence() + " (failure " + count + ")", error);
            }
        } catch (Throwable another) {
            Log.write(Level.ERROR, "the error handler threw on a failure of " + this, another);
        }
    }
}
