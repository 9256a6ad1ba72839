package io.turnout.journal.internal.read;

import io.turnout.engine.Engine;
import io.turnout.engine.EventHandler;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.HandlerScope;
import io.turnout.journal.Playback;
import io.turnout.journal.Replay;
import io.turnout.journal.internal.format.BatchBuilder;
import io.turnout.journal.internal.format.EventDecoder;
import io.turnout.journal.internal.store.Catalog;
import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Starts one journal's replays, and ends them when it closes. Safe for any thread. */
public final class Replays {
    private static final System.Logger LOG = System.getLogger("io.turnout.journal");
    /** How long a replay is given to reach the end, when it or its journal is closed. */
    static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Catalog catalog;
    private final Tail tail;
    private final @Nullable Engine recorded;
    private final @Nullable AwaitedReplays awaited;
    private final StartCheck startCheck;
    private final HandlerScope handlers = new HandlerScope();
    private final Set<Player> players = ConcurrentHashMap.newKeySet();
    private final Set<Background> backgrounds = ConcurrentHashMap.newKeySet();
    /** Saves a program that runs many short replays from clearing a batch's worth of memory for each. */
    private final AtomicReference<@Nullable EventDecoder> spare = new AtomicReference<>();

    public Replays(Catalog catalog, Tail tail, @Nullable Engine recorded) {
        this.catalog = catalog;
        this.tail = tail;
        this.recorded = recorded;
        awaited = recorded == null ? null : new AwaitedReplays(EngineAccess.of(recorded), tail);
        startCheck = new StartCheck(catalog, tail);
    }

    public Replay plan() {
        return new ReplayPlan(this);
    }

    /** Tells whether this thread is in a replay that closing waits for before it stops recording. */
    public boolean isInsideAwaited() {
        return awaited != null && awaited.isInside();
    }

    /** Ends the replays that advance a cursor, while what they have published can still be recorded. */
    public void endCursorReplays(long dueSequence) {
        if (awaited != null) {
            awaited.endCursorReplays(dueSequence, PATIENCE_NANOS);
        }
    }

    /** Gives the replays that run flat out time to reach the end of a closed journal, and stops the rest. */
    public void finish() {
        players.stream().filter(player -> !player.isFlatOut()).forEach(Player::stopWithJournal);
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        for (Background background : backgrounds) {
            boolean overdue = awaited != null && awaited.isOverdue(background.player);
            if (!background.awaitEnd(overdue ? System.nanoTime() : deadline)) {
                background.thread.interrupt();
            }
        }
    }

    /** Stops every replay. */
    public void stop() {
        players.forEach(Player::stopWithJournal);
        backgrounds.forEach(Background::stop);
    }

    boolean isRecording(Engine engine) {
        return engine.equals(recorded);
    }

    long run(ReplayPlan plan, EventHandler handler) {
        return play(register(plan, handler));
    }

    Playback start(ReplayPlan plan, EventHandler handler) {
        Background background = new Background(register(plan, handler));
        backgrounds.add(background);
        background.thread.start();
        return background;
    }

    private Player register(ReplayPlan plan, EventHandler handler) {
        Player player = new Player(catalog, tail, plan, handler, spare.getAndSet(null));
        startCheck.check(player.fromSequence(), plan.cursor);
        players.add(player);
        if (awaited != null) {
            awaited.add(player);
        }
        return player;
    }

    private long play(Player player) {
        HandlerScope.Depth depth = handlers.enter();
        try {
            return awaited == null ? player.play() : awaited.play(player);
        } finally {
            depth.leave();
            players.remove(player);
            if (player.decoder.bufferBytes() <= 2 * BatchBuilder.FULL_BYTES) {
                spare.set(player.decoder);
            }
        }
    }

    private final class Background implements Playback {
        final Thread thread = new Thread(this::run, "turnout-replay");
        private final CompletableFuture<Long> completion = new CompletableFuture<>();
        private final Player player;

        Background(Player player) {
            this.player = player;
        }

        @Override
        public CompletableFuture<Long> completion() {
            return completion.copy();
        }

        @Override
        public void close() {
            if (recorded != null) {
                EngineAccess.of(recorded).sendOpenBatches();
            }
            if (thread.equals(Thread.currentThread()) || !player.finish()) {
                stop();
            } else if (!HandlerScope.isInsideAny()) {
                awaitEnd(System.nanoTime() + PATIENCE_NANOS);
                stop();
            }
        }

        @Override
        public void stop() {
            player.stop();
            if (!HandlerScope.isInsideAny() && !thread.equals(Thread.currentThread())) { // it may be waiting for us
                completion.exceptionally(failure -> 0L).join();
            }
        }

        /** Returns false if the time was up, and the replay has been told to stop. */
        boolean awaitEnd(long deadlineNanos) {
            if (thread.equals(Thread.currentThread())) {
                return true;
            }
            completion()
                    .completeOnTimeout(0L, deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)
                    .exceptionally(failure -> 0L)
                    .join();
            if (completion.isDone()) {
                return true;
            }
            player.abort("it did not reach the end within ten seconds of being closed");
            return false;
        }

        private void run() {
            try {
                completion.complete(play(player));
            } catch (RuntimeException | Error e) {
                LOG.log(Level.WARNING, "a replay of " + catalog.directory() + " has failed", e);
                completion.completeExceptionally(e);
            } finally {
                backgrounds.remove(this);
            }
        }
    }
}
