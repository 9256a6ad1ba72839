package io.turnout.broker.internal.loop;

/** The event loop's current turn, as a client's call sees it. */
@FunctionalInterface
public interface Turn {
    /** Routes and delivers what clients have published so far, so that the caller's next step sees its effects. */
    void catchUp();
}
