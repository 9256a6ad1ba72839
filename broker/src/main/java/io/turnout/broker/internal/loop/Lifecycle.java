package io.turnout.broker.internal.loop;

/** How far the broker has come in stopping. */
public final class Lifecycle {
    private boolean intakeEnded;
    private boolean shuttingDown;

    /** Tells whether the ring is about to close, so that nothing more may go into it. */
    public boolean hasEndedIntake() {
        return intakeEnded;
    }

    public void endIntake() {
        intakeEnded = true;
    }

    /** Tells whether clients are leaving because the server stops, which must cost them no queue or delivery attempt. */
    public boolean isShuttingDown() {
        return shuttingDown;
    }

    public void beginShutdown() {
        shuttingDown = true;
    }
}
