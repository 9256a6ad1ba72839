package io.turnout.engine.internal;

import io.turnout.engine.internal.dispatch.Dispatcher;
import io.turnout.engine.internal.dispatch.LockWatch;
import io.turnout.engine.internal.ring.Causes;
import io.turnout.engine.internal.ring.Ring;
import io.turnout.engine.spi.Followers;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Waits for the events that have been published so far, in an engine that stays open. Safe for any thread. */
final class Drain {
    final ChainLimit chainLimit = new ChainLimit();

    private final Ring ring;
    private final Dispatcher dispatcher;
    private volatile @Nullable Followers followers;

    Drain(Ring ring, Dispatcher dispatcher) {
        this.ring = ring;
        this.dispatcher = dispatcher;
    }

    void noteFollowers(Followers replays) {
        followers = replays;
    }

    boolean haveFollowersHandled(long sequence) {
        Followers replays = followers;
        return replays == null || replays.haveHandled(sequence);
    }

    void endCursorReplays(long dueSequence, long timeoutNanos) {
        Followers replays = followers;
        if (replays != null) {
            replays.endCursorReplays(dueSequence, timeoutNanos);
        }
    }

    /**
     * Waits until they and all that they cause have been handled, or the engine has stopped.
     *
     * @param closing whether to wait for followers too, and to give up on an endless chain
     */
    boolean awaitHandled(BooleanSupplier ringIsHeldUp, boolean closing) {
        ChainLimit.Count generations = chainLimit.newCount();
        try (Causes.Trace trace = ring.causes().trace()) {
            // A handler adds to the trace before it counts as done, so a round that adds nothing is the last.
            while (awaitRoom(trace::waitsInSpill, ringIsHeldUp)) {
                long last = trace.lastSequence();
                if (!awaitHandledUpTo(last, ringIsHeldUp) || (closing && !awaitFollowers(last))) {
                    return false;
                }
                trace.forgetUpTo(last);
                if (dispatcher.hasStopped() || (!trace.waitsInSpill() && trace.lastSequence() <= last)) {
                    return true;
                }
                if (closing && generations.addAndCheck()) {
                    return false;
                }
            }
            return false;
        }
    }

    /** Waits until each has its sequence. A handler does not wait, and is told about its own events alone. */
    boolean awaitSequenced(BooleanSupplier giveUp) {
        Causes causes = ring.causes();
        if (ring.handlers().waitsForCurrentThread()) {
            return !causes.isInSpill(causes.lastSpilledByThisThread());
        }
        long last = causes.lastSpilled();
        if (causes.isInSpill(last)) {
            awaitRoom(() -> causes.isInSpill(last), giveUp);
        }
        return !causes.isInSpill(last);
    }

    private boolean awaitHandledUpTo(long sequence, BooleanSupplier giveUp) {
        BooleanSupplier handled = () -> dispatcher.hasStopped() || dispatcher.hasHandled(sequence);
        return await(handled, () -> dispatcher.isAnyHandlerHeldUp() && giveUp.getAsBoolean());
    }

    private boolean awaitFollowers(long sequence) {
        return await(() -> dispatcher.hasStopped() || haveFollowersHandled(sequence), () -> {
            if (ring.causes().isInSpill(ring.causes().lastSpilled())) {
                dispatcher.makeRoomForSpill(); // a follower's publish waits behind the spill
            }
            return false;
        });
    }

    /** Gives up only when no subscription is at work, since one that is makes room by itself. */
    private boolean awaitRoom(BooleanSupplier spilled, BooleanSupplier giveUp) {
        return await(() -> !spilled.getAsBoolean() || dispatcher.hasStopped(), () -> {
            dispatcher.makeRoomForSpill();
            return dispatcher.canMakeNoRoom() && giveUp.getAsBoolean();
        });
    }

    private boolean await(BooleanSupplier done, BooleanSupplier giveUp) {
        boolean[] reached = {false};
        LockWatch locks = dispatcher.newLockWatch();
        ring.handlers().await(() -> {
            reached[0] = done.getAsBoolean();
            return reached[0] || giveUp.getAsBoolean() || locks.isDeadlocked();
        });
        return reached[0];
    }
}
