package io.turnout.journal.internal.read;

import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.Followers;
import io.turnout.engine.spi.HandlerScope;
import io.turnout.engine.spi.Standstill;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The replays whose handlers count as the engine's when something is closed: those that follow, and those that advance a
 * cursor. Safe for any thread.
 */
final class AwaitedReplays implements Followers {
    private static final long NAP_NANOS = 200_000;

    private final EngineAccess engine;
    private final Tail tail;
    private final Map<Player, Watch> watches = new ConcurrentHashMap<>();
    private final HandlerScope scope;
    private volatile boolean ended;

    AwaitedReplays(EngineAccess engine, Tail tail) {
        this.engine = engine;
        this.tail = tail;
        scope = engine.noteFollowers(this);
    }

    /** Call before the player starts. */
    void add(Player player) {
        if (player.follows() || player.hasCursor()) {
            watches.put(player, new Watch(player));
            if (ended) {
                player.holdCursor();
            }
        }
    }

    long play(Player player) {
        Watch watch = watches.get(player);
        if (watch == null) {
            return player.play();
        }
        watch.thread = Thread.currentThread();
        HandlerScope.Depth depth = scope.enter(player::lastCalled);
        try {
            return player.play();
        } finally {
            if (ended) {
                engine.sendOpenBatches(); // the cursor has passed the events that these were published for
            }
            depth.leave();
            watches.remove(player);
        }
    }

    boolean isInside() {
        return scope.isInside();
    }

    /** Tells whether closing has waited for this player for as long as it will. */
    boolean isOverdue(Player player) {
        Watch watch = watches.get(player);
        return watch != null && watch.overdue;
    }

    @Override
    public boolean haveHandled(long sequence) {
        boolean handled = true;
        for (Watch watch : watches.values()) {
            handled &= !watch.isAwaited(sequence); // asks each, so that their patience runs side by side
        }
        try {
            return handled
                    || tail.end() < sequence; // which waits for the writer, unless the disk is full or has failed
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    @Override
    public void endCursorReplays(long dueSequence, long timeoutNanos) {
        ended = true;
        for (Player player : watches.keySet()) {
            if (player.hasCursor()) {
                if (player.isFlatOut() && player.passed() < dueSequence) {
                    player.abort("it had not reached the end when its journal was closed");
                }
                player.stopWithJournal();
            }
        }
        long start = System.nanoTime();
        while (watches.values().stream().anyMatch(Watch::isEnding)
                && System.nanoTime() - start < Math.min(timeoutNanos, Replays.PATIENCE_NANOS)
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(NAP_NANOS);
        }
        watches.keySet().forEach(Player::holdCursor);
    }

    private static final class Watch {
        private final Player player;
        private final Standstill standstill = new Standstill(this::progress);
        private volatile @Nullable Thread thread;
        private volatile boolean overdue;
        private long awaitedSequence = -1;

        Watch(Player player) {
            this.player = player;
        }

        synchronized boolean isAwaited(long sequence) {
            if (!player.isFlatOut() || isCaller() || (player.follows() && player.passed() >= sequence)) {
                overdue = false;
                return false;
            }
            if (player.passed() >= awaitedSequence) {
                awaitedSequence = sequence;
            }
            overdue = standstill.hasLasted();
            return !overdue;
        }

        boolean isEnding() {
            return player.hasCursor() && !overdue && !isCaller();
        }

        private boolean isCaller() {
            return Thread.currentThread().equals(thread);
        }

        /** One with a cursor is awaited for as long as it moves. Any other has one spell of patience to catch up. */
        private long progress() {
            return player.hasCursor() ? player.lastCalled() + player.passed() : awaitedSequence;
        }
    }
}
