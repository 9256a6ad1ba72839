package io.turnout.benchmarks.load;

/** The low 32 bits of a message's number as eight letters from a to p, which are safe in any body or header. */
final class Stamp {
    static final int BYTES = 8;

    /** Stands wherever a {@link Template} takes the stamp. */
    static final String PLACE = "{number}";

    private Stamp() {}

    static long of(long number) {
        long bits = number & 0xFFFFFFFFL;
        bits = (bits | bits << 16) & 0x0000FFFF0000FFFFL;
        bits = (bits | bits << 8) & 0x00FF00FF00FF00FFL;
        bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0FL;
        return bits + 0x6161616161616161L;
    }

    static long numberOf(long stamp) {
        long bits = (stamp - 0x6161616161616161L) & 0x0F0F0F0F0F0F0F0FL;
        bits = (bits | bits >>> 4) & 0x00FF00FF00FF00FFL;
        bits = (bits | bits >>> 8) & 0x0000FFFF0000FFFFL;
        return (bits | bits >>> 16) & 0xFFFFFFFFL;
    }
}
