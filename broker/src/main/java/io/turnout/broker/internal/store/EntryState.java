package io.turnout.broker.internal.store;

/** What has become of an entry, in one number: how often it has been requeued, and why it died, if it has. */
final class EntryState {
    /** Has neither been requeued nor died. */
    static final int FRESH = 0;

    private static final int DEATH_BITS = 3;
    private static final int DEATH_MASK = (1 << DEATH_BITS) - 1;

    private EntryState() {}

    /** The count stops at about 268 million. */
    static int of(int deliveryCount, int death) {
        return Math.min(deliveryCount, Integer.MAX_VALUE >> DEATH_BITS) << DEATH_BITS | death;
    }

    /** Makes a queue's id fit where the count is. It need only tell the targets of one letter apart. */
    static int shorten(long queueId) {
        return queueId == 0 ? 0 : (int) ((queueId - 1) % (Integer.MAX_VALUE >> DEATH_BITS)) + 1;
    }

    static int deliveryCount(int state) {
        return state >> DEATH_BITS;
    }

    /** Returns the code of the reason, or 0 for an entry that is alive. */
    static int death(int state) {
        return state & DEATH_MASK;
    }
}
