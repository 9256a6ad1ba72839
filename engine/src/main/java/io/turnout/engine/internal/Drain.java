package io.turnout.engine.internal;

import io.turnout.engine.internal.dispatch.Dispatcher;
import io.turnout.engine.internal.ring.Causes;
import io.turnout.engine.internal.ring.Ring;
import java.util.function.BooleanSupplier;

/** Waits for the events that have been published so far, in an engine that stays open. Safe for any thread. */
final class Drain {
    private final Ring ring;
    private final Dispatcher dispatcher;

    Drain(Ring ring, Dispatcher dispatcher) {
        this.ring = ring;
        this.dispatcher = dispatcher;
    }

    /** Waits until they and all that they cause have been handled, or the engine has stopped. */
    boolean awaitHandled(BooleanSupplier ringIsHeldUp) {
        try (Causes.Trace trace = ring.causes().trace()) {
            long last;
            boolean spilled;
            // A handler adds to the trace before it counts as done, so a round that adds nothing is the last.
            do {
                if (!awaitRoom(trace::waitsInSpill, ringIsHeldUp)) {
                    return false;
                }
                last = trace.lastSequence();
                if (!awaitHandledUpTo(last, ringIsHeldUp)) {
                    return false;
                }
                trace.forgetUpTo(last);
                spilled = trace.waitsInSpill();
            } while (!dispatcher.hasStopped() && (spilled || trace.lastSequence() > last));
            return true;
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

    /** Gives up only when no subscription is at work, since one that is makes room by itself. */
    private boolean awaitRoom(BooleanSupplier spilled, BooleanSupplier giveUp) {
        return await(() -> !spilled.getAsBoolean() || dispatcher.hasStopped(), () -> {
            dispatcher.makeRoomForSpill();
            return dispatcher.canMakeNoRoom() && giveUp.getAsBoolean();
        });
    }

    private boolean await(BooleanSupplier done, BooleanSupplier giveUp) {
        boolean[] reached = {false};
        ring.handlers().await(() -> {
            reached[0] = done.getAsBoolean();
            return reached[0] || giveUp.getAsBoolean();
        });
        return reached[0];
    }
}
