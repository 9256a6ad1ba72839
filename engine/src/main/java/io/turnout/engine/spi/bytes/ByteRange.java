package io.turnout.engine.spi.bytes;

/** The state of a {@code Slice}. It lies in this package so that {@link Slices} can reach what applications cannot. */
public abstract class ByteRange {
    static final int EXPIRED = -1;

    protected byte[] array = Slices.NO_BYTES;
    protected int offset;
    protected int length;
    /** Whether only the code that made it may point it elsewhere. */
    protected boolean owned;

    protected boolean readOnly;
    /** Whether it is written in place among bytes that its holder must not reach. */
    protected boolean confined;

    protected ByteRange() {}

    public final int length() {
        if (length == EXPIRED) {
            throw new IllegalStateException("these bytes are no longer valid; copy what you want to keep");
        }
        return length;
    }
}
