package io.turnout.engine.internal.ring;

import io.turnout.engine.spi.EventView;
import java.util.Arrays;

/**
 * Hands out the view for each event. One view would do, but then an event that a handler wrongly kept would silently
 * become the next one; so several take turns, and all but one are expired.
 */
public final class ViewRotation {
    /** Primes, which are unlikely to fall in step with the traffic. Few enough to stay in the cache, but for tests. */
    private static final int VIEWS = ViewRotation.class.desiredAssertionStatus() ? 127 : 7;

    private final EventView[] views = new EventView[VIEWS];
    private int current;

    public ViewRotation() {
        Arrays.setAll(views, i -> new EventView());
    }

    public EventView next() {
        expire();
        current = current == VIEWS - 1 ? 0 : current + 1;
        return views[current];
    }

    public void expire() {
        views[current].expire();
    }
}
