package io.turnout.server;

import io.turnout.engine.Engine;
import io.turnout.engine.EventHandler;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.Matches;
import io.turnout.engine.spi.RingReader;
import java.io.Flushable;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Shows a handler every event of an engine, whatever its virtual host and exchange, on a thread of its own. Unlike a
 * subscription it binds nothing, so an unroutable message stays unroutable. It ends when the engine closes.
 */
public final class EventTap {
    private static final int BATCH = 1024;
    private static final long SLEEP_NANOS = 200_000;

    private final Thread thread = new Thread(this::run, "turnout-tap");
    private final RingReader.Visitor visitor = this::visit;
    private final RingReader reader;
    private final EventHandler handler;
    private final Flushable whenIdle;
    private volatile boolean closing;
    private volatile @Nullable Exception failure;

    private EventTap(EngineAccess engine, EventHandler handler, Flushable whenIdle) {
        this.handler = handler;
        this.whenIdle = whenIdle;
        reader = engine.openReader("tap", () -> LockSupport.unpark(thread));
    }

    /**
     * Starts with the next event.
     *
     * @param whenIdle flushed whenever the events pause, and at the end
     */
    public static EventTap open(Engine engine, EventHandler handler, Flushable whenIdle) {
        EngineAccess access = EngineAccess.of(engine);
        EventTap tap = new EventTap(access, handler, whenIdle);
        tap.thread.start();
        access.closeWithEngine(tap::close);
        return tap;
    }

    /** Returns the sequence of the last event that the handler is done with. */
    public long position() {
        return reader.position();
    }

    /** Returns what the handler threw, after which it is not called again. */
    public @Nullable Exception failure() {
        return failure;
    }

    private void run() {
        boolean slept = false;
        try (reader) {
            while (!closing) {
                if (reader.poll(visitor, BATCH) > 0) {
                    slept = false;
                } else if (!slept) { // in a stream, a short sleep spares the publisher the cost of waking this thread
                    LockSupport.parkNanos(SLEEP_NANOS);
                    slept = true;
                } else {
                    flush();
                    if (reader.wakeOnNextEvent()) {
                        LockSupport.park();
                    }
                }
            }
        }
        flush();
    }

    private void visit(EventView event, Matches unused) {
        try {
            if (failure == null) {
                handler.onEvent(event);
            }
        } catch (Exception e) {
            failure = e;
        }
    }

    private void flush() {
        try {
            if (failure == null) {
                whenIdle.flush();
            }
        } catch (IOException e) {
            failure = e;
        }
    }

    private void close() throws InterruptedException {
        closing = true;
        LockSupport.unpark(thread);
        thread.join();
    }
}
