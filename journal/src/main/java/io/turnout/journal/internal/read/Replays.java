package io.turnout.journal.internal.read;

import io.turnout.engine.Engine;
import io.turnout.engine.EventHandler;
import io.turnout.journal.Playback;
import io.turnout.journal.Replay;
import io.turnout.journal.internal.format.BatchBuilder;
import io.turnout.journal.internal.format.EventDecoder;
import io.turnout.journal.internal.store.Catalog;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Starts one journal's replays, and ends them when it closes. Safe for any thread. */
public final class Replays {
    private static final System.Logger LOG = System.getLogger("io.turnout.journal");

    private final Catalog catalog;
    private final Tail tail;
    private final @Nullable Engine recorded;
    private final Set<Player> players = ConcurrentHashMap.newKeySet();
    private final Set<Background> backgrounds = ConcurrentHashMap.newKeySet();
    /** Saves a program that runs many short replays from clearing a batch's worth of memory for each. */
    private final AtomicReference<@Nullable EventDecoder> spare = new AtomicReference<>();

    public Replays(Catalog catalog, Tail tail, @Nullable Engine recorded) {
        this.catalog = catalog;
        this.tail = tail;
        this.recorded = recorded;
    }

    public Replay plan() {
        return new ReplayPlan(this);
    }

    /** Gives the replays that run flat out this long to reach the end of a closed journal, and stops the rest. */
    public void finish(Duration patience) {
        players.stream().filter(player -> !player.isFlatOut()).forEach(Player::stop);
        long deadline = System.nanoTime() + patience.toNanos();
        for (Background background : backgrounds) {
            background.finish(deadline);
        }
    }

    /** Stops every replay. */
    public void stop() {
        players.forEach(Player::stop);
        backgrounds.forEach(Background::close);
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
        players.add(player);
        return player;
    }

    private long play(Player player) {
        try {
            return player.play();
        } finally {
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
            player.stop();
            if (!thread.equals(Thread.currentThread())) {
                completion.exceptionally(failure -> 0L).join();
            }
        }

        void finish(long deadlineNanos) {
            if (thread.equals(Thread.currentThread())) {
                return;
            }
            completion()
                    .completeOnTimeout(0L, deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)
                    .exceptionally(failure -> 0L)
                    .join();
            if (!completion.isDone()) {
                LOG.log(Level.WARNING, "the journal has closed, and a replay is stopped short of its end");
                player.stop();
                thread.interrupt();
            }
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
