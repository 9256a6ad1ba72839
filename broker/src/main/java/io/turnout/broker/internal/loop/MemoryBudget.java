package io.turnout.broker.internal.loop;

/**
 * Shares the heap among the things that clients can make the broker hold. Each kind has an account with a most and a least,
 * and between those it gets what the others leave. Who is over waits or is refused; nothing that is held is taken away.
 */
public final class MemoryBudget {
    /** What an idle server's engine, journal and classes take. */
    private static final long BASE_BYTES = 32 << 20;

    /** Of the heap beyond that. The rest is for connections, large messages and the collector's own needs. */
    private static final double TOTAL_SHARE = 0.7;

    private static final double TOPOLOGY_SHARE = 0.6;
    private static final double LEAST_SHARE = 0.03;

    /** Queues, exchanges, bindings, consumers and channels. A declaration that does not fit is refused. */
    public final Account topology;
    /** The index of queued messages, and dead letters that wait. When it is over, publishers are blocked. */
    public final Account backlogs;
    /** When it is over, deliveries pause. */
    public final Account unacknowledged;
    /** Open transactions. A message that does not fit is refused. */
    public final Account transactions;

    private final long totalBytes;
    private final long leastBytes;
    private long usedBytes;

    /** The queues' limit is the operator's to set. The rest follows from the heap, so that a restart in the same one fits. */
    public MemoryBudget(long heapBytes, long queueLimitBytes) {
        long freeBytes = Math.max(heapBytes / 4, heapBytes - BASE_BYTES);
        totalBytes = Math.max((long) (freeBytes * TOTAL_SHARE), queueLimitBytes);
        leastBytes = (long) (freeBytes * LEAST_SHARE);
        topology = new Account((long) (freeBytes * TOPOLOGY_SHARE));
        backlogs = new Account(queueLimitBytes);
        unacknowledged = new Account(queueLimitBytes / 4);
        transactions = new Account(queueLimitBytes / 4);
    }

    /** What one kind of thing takes. */
    public final class Account {
        private final long mostBytes;
        private long bytes;

        private Account(long mostBytes) {
            this.mostBytes = mostBytes;
        }

        public long usedBytes() {
            return bytes;
        }

        /** Returns how much this account may hold, beside what the others hold now. */
        public long limitBytes() {
            return Math.min(mostBytes, Math.max(leastBytes, totalBytes - (usedBytes - bytes)));
        }

        public boolean hasRoomFor(long moreBytes) {
            return bytes + moreBytes <= limitBytes();
        }

        /** Counts memory that has been taken, or with a negative number given back. */
        public void add(long moreBytes) {
            bytes += moreBytes;
            usedBytes += moreBytes;
        }
    }
}
