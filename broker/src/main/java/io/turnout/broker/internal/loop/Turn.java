package io.turnout.broker.internal.loop;

/** The event loop's current turn, as a commit sees it. */
public interface Turn {
    /** Routes and delivers what clients have published so far, so that the caller's next step sees its effects. */
    void catchUp();

    /** Tells whether the ring or the journal has no room just now, but will have without any client's help. */
    boolean isBehind();
}
