package io.turnout.engine.internal.dispatch;

import io.turnout.engine.ErrorHandler;
import io.turnout.engine.Event;
import io.turnout.engine.EventHandler;
import io.turnout.engine.Subscription;
import io.turnout.engine.internal.ring.HandlerScope;
import io.turnout.engine.spi.SubscriptionStatus;
import java.lang.System.Logger.Level;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/** What all subscriptions share: calling a handler safely, counting, and closing without a call in progress. */
abstract class Recipient implements Subscription {
    private static final VarHandle RUNNING;
    private static final VarHandle DELIVERED;

    static {
        try {
            RUNNING = MethodHandles.lookup().findVarHandle(Recipient.class, "running", boolean.class);
            DELIVERED = MethodHandles.lookup().findVarHandle(Recipient.class, "delivered", long.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final String name;
    private final HandlerScope handlers;
    private final @Nullable ErrorHandler errorHandler;
    private volatile boolean running;
    private volatile long delivered;
    private volatile long failed;

    Recipient(String name, Dispatcher dispatcher) {
        this.name = name;
        handlers = dispatcher.ring.handlers();
        errorHandler = dispatcher.options.errorHandler();
    }

    /** Stops further calls. May be called again. */
    abstract void detach();

    abstract SubscriptionStatus status();

    final void beginCall() {
        running = true;
    }

    final void endCall() {
        RUNNING.setRelease(this, false);
    }

    final boolean isRunning() {
        return running;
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
        detach();
        if (running && !handlers.isInside()) {
            IdleStrategy backoff = new BackoffIdleStrategy();
            while (running) {
                backoff.idle();
            }
        }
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
