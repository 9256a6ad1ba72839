package io.turnout.engine.spi;

/** The state of a {@code Slice}. It lies in this package so that {@link Slices} can reach what applications cannot. */
public abstract class ByteRange {
    protected static final int EXPIRED = -1;
    static final byte[] NO_BYTES = {};

    protected byte[] array = NO_BYTES;
    protected int offset;
    protected int length;
    /** Whether only the code that made it may point it elsewhere. */
    protected boolean owned;

    protected boolean readOnly;

    protected ByteRange() {}
}
