package io.turnout.broker.internal.store;

/** Where a message's bytes are, in one number: two bits of kind, and a block chain, a sequence or a record's ticket. */
final class Location {
    private static final long RESIDENT = 0;
    private static final long EVENT = 1L << 62;
    private static final long COPY = 2L << 62;
    private static final long KIND = 3L << 62;

    private Location() {}

    static long resident(int firstBlock, int blockCount) {
        return RESIDENT | (long) blockCount << 32 | firstBlock;
    }

    static long event(long sequence) {
        return EVENT | sequence;
    }

    static long copy(long ticket) {
        return COPY | ticket;
    }

    static boolean isResident(long location) {
        return (location & KIND) == RESIDENT;
    }

    static boolean isCopy(long location) {
        return (location & KIND) == COPY;
    }

    static int firstBlock(long location) {
        return (int) location;
    }

    /** Returns 0 for a message that is in the journal alone. */
    static int blockCount(long location) {
        return isResident(location) ? (int) (location >>> 32) : 0;
    }

    /** Returns the sequence or the ticket. */
    static long number(long location) {
        return location & ~KIND;
    }
}
