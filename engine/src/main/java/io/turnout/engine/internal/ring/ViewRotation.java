package io.turnout.engine.internal.ring;

import io.turnout.engine.spi.EventView;
import java.util.Arrays;

/**
 * Hands out the view for each event. One view would do, but then an event that a handler wrongly kept would silently
 * become the next one; so with assertions on, many take turns and all but one are expired.
 */
public final class ViewRotation {
    private static final boolean CHECKING = ViewRotation.class.desiredAssertionStatus();
    /** A prime, so that it is unlikely to fall in step with the traffic. */
    private static final int CHECKING_VIEWS = 127;

    private final EventView[] views = new EventView[CHECKING ? CHECKING_VIEWS : 1];
    private int current;

    public ViewRotation() {
        Arrays.setAll(views, i -> new EventView());
    }

    public EventView next() {
        if (CHECKING) {
            expire();
            current = (current + 1) % views.length;
        }
        return views[current];
    }

    public void expire() {
        views[current].expire();
    }
}
