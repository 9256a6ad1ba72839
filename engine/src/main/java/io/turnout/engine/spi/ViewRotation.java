package io.turnout.engine.spi;

import java.util.Arrays;

/**
 * Hands out the view for each event. One view would do, but then an event that a handler wrongly kept would silently
 * become the next one; so several take turns, and all but one are expired.
 */
public final class ViewRotation {
    /** Primes, which are unlikely to fall in step with the traffic. Few enough to stay in the cache, but for tests. */
    public static final int VIEWS = ViewRotation.class.desiredAssertionStatus() ? 127 : 7;

    private final EventView[] views;
    private int current;

    public ViewRotation() {
        this(VIEWS);
    }

    private ViewRotation(int count) {
        views = new EventView[count];
        Arrays.setAll(views, i -> new EventView());
        for (int i = 0; i < count; i++) {
            views[i].following = views[(i + 1) % count];
        }
    }

    /** Returns one view, for Turnout's own readers, which keep no event. Each view costs a little at every new chunk. */
    public static ViewRotation single() {
        return new ViewRotation(1);
    }

    public EventView next() {
        expire();
        return advance();
    }

    /** As {@link #next}, for a caller that expires each view itself. */
    public EventView advance() {
        current = following();
        return views[current];
    }

    /** Returns the view that comes next, without taking it. */
    public EventView upcoming() {
        return views[following()];
    }

    /** Returns the view after this one, for a loop that keeps its place in a register and calls {@link #skip} at its end. */
    public static EventView after(EventView view) {
        return view.following;
    }

    /** Counts so many views as taken. */
    public void skip(int count) {
        current = (current + count) % views.length;
    }

    public void expire() {
        views[current].expire();
    }

    private int following() {
        return current == views.length - 1 ? 0 : current + 1;
    }
}
