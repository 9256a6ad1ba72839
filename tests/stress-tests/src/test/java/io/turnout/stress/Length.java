package io.turnout.stress;

/** Tells the quick run from the one under the profile {@code long}. */
public final class Length {
    public static final boolean LONG = Boolean.getBoolean("turnout.long");

    private Length() {}

    public static int quickOrLong(int quick, int full) {
        return LONG ? full : quick;
    }
}
