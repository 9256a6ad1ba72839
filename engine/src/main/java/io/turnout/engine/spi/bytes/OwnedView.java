package io.turnout.engine.spi.bytes;

/** Lets an event move its properties through {@link Slices}, which the handlers that share them must not. */
public abstract class OwnedView {
    /** Whether this is part of an event. */
    protected boolean owned;

    protected OwnedView() {}

    protected abstract void pointAt(ByteRange bytes);

    protected abstract void invalidate();
}
