package io.turnout.engine.spi;

import io.turnout.engine.Slice;

/** Lets an {@link EventView} move its properties, which the handlers that share them must not. */
public abstract class OwnedView {
    /** Whether this is part of an event. */
    protected boolean owned;

    protected OwnedView() {}

    protected abstract void pointAt(Slice bytes);

    protected abstract void invalidate();
}
