package io.turnout.testsupport;

/** The size of a test of heavy use: small, full under {@code -Dturnout.long=true}, or N times full under {@code -Dturnout.scale=N}. */
public final class Scale {
    /** The multiple of the full size, or 0 in the quick run. */
    public static final int TIMES = Integer.getInteger("turnout.scale", Boolean.getBoolean("turnout.long") ? 1 : 0);

    private Scale() {}

    /** Returns the size for this run. */
    public static int of(int quick, int full) {
        return TIMES == 0 ? quick : Math.multiplyExact(full, TIMES);
    }
}
