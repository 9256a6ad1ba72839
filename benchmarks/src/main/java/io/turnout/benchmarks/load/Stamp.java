package io.turnout.benchmarks.load;

/** The low 32 bits of a message's number as eight letters from a to p, which are safe in any body or header. */
final class Stamp {
    static final int BYTES = 8;

    private Stamp() {}

    static long of(long number) {
        long bits = number & 0xFFFFFFFFL;
        bits = (bits | bits << 16) & 0x0000FFFF0000FFFFL;
        bits = (bits | bits << 8) & 0x00FF00FF00FF00FFL;
        bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0FL;
        return bits + 0x6161616161616161L;
    }

    static long numberOf(long stamp) {
        long number = 0;
        for (int shift = 56; shift >= 0; shift -= 8) {
            number = number << 4 | (((stamp >>> shift) - 'a') & 15);
        }
        return number;
    }
}
