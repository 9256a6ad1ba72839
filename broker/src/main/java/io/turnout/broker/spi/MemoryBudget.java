package io.turnout.broker.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Shares the heap, and the memory off it, among all that clients can make a server hold. Each kind of thing has an account with
 * a least, which no other can take, and a most. Between those it gets what the others leave. What needs more than its account
 * has waits or is refused, and a connection that holds an overdrawn account without making progress is dropped.
 */
public final class MemoryBudget {
    /** How long a connection may hold an overdrawn account without making progress. */
    public static final long STALL_MILLIS = 3000;

    private static final long MIB = 1 << 20;

    /** What an idle server's engine, journal and classes take. */
    private static final long BASE_BYTES = 32 * MIB;

    /** Of the heap beyond that. The rest is for the messages being worked on, overdrafts and the collector's own needs. */
    private static final int HEAP_PERCENT = 80;

    /** Of direct memory. The rest is for overdrafts, and for the buffers that the allocator keeps. */
    private static final int DIRECT_PERCENT = 65;

    /** Queues, exchanges, bindings, consumers and channels. One that does not fit is refused. */
    public final Account topology;
    /** Users, their permissions and virtual hosts. A change that does not fit is refused. */
    public final Account users;
    /** The index of queued messages, and dead letters that wait. When it is over, publishers are blocked. */
    public final Account backlogs;
    /** What has been read from the journal ahead of its delivery. It is a cache, which gives way. */
    public final Account readAhead;
    /** When it is over, deliveries pause. */
    public final Account unacknowledged;
    /** Open transactions. A message that does not fit is refused. */
    public final Account transactions;
    /** Arrays that sessions keep for reuse. One that does not fit is left to the collector. */
    public final Account spares;
    /** Logged-in sockets, with their protocols' state. A login that does not fit is refused. */
    public final Account connections;
    /** Sockets that have yet to log in. When it is over, the oldest is closed. */
    public final Account logins;
    /** HTTP's requests, answers and event streams. A request that does not fit waits, and is then refused. */
    public final Account http;

    /** Queued messages, off the heap. When it is over, publishers are blocked. */
    public final Account messages;
    /** Half-received messages, off the heap. When it is over, large ones are read one at a time. */
    public final Account input;
    /** What sockets have yet to send, off the heap. When it is over, deliveries wait. */
    public final Account output;

    private final Pool heap;
    private final Pool direct;

    /**
     * The queues' limit is the operator's to set. The rest follows from it and from the JVM's limits, so that what was accepted
     * fits again after a restart with the same ones.
     */
    public MemoryBudget(long heapBytes, long directBytes, long queueLimitBytes, int maxBodyBytes) {
        long percent = Math.max(heapBytes / 4, heapBytes - BASE_BYTES) / 100;
        heap = new Pool(Math.max(HEAP_PERCENT * percent, Math.min(heapBytes, queueLimitBytes) + 21 * percent));
        topology = heap.open("topology", 2 * percent, 60 * percent);
        users = heap.open("users", percent, 20 * percent);
        backlogs = heap.open("backlogs", 3 * percent, queueLimitBytes);
        readAhead = heap.open("read-ahead", 2 * percent, Math.min(32 * MIB, queueLimitBytes / 4));
        unacknowledged = heap.open("unacknowledged", 2 * percent, queueLimitBytes / 4);
        transactions = heap.open("transactions", 2 * percent, queueLimitBytes / 4);
        spares = heap.open("spares", percent, 8 * percent);
        connections = heap.open("connections", 3 * percent, 40 * percent);
        logins = heap.open("logins", 2 * percent, Math.max(16 * MIB, queueLimitBytes / 4));
        http = heap.open("http", 6 * percent, Math.max(32 * MIB, queueLimitBytes));

        direct = new Pool(directBytes / 100 * DIRECT_PERCENT);
        messages = direct.open("messages", directBytes / 16, queueLimitBytes);
        long socketBytes = Math.max(3L * maxBodyBytes, Math.max(16 * MIB, queueLimitBytes / 2));
        input = direct.open("input", directBytes / 10, socketBytes);
        output = direct.open("output", directBytes / 10, socketBytes);
    }

    public List<Account> accounts() {
        return Stream.concat(heap.accounts.stream(), direct.accounts.stream()).toList();
    }

    private static final class Pool {
        final List<Account> accounts = new ArrayList<>();
        final long totalBytes;

        Pool(long totalBytes) {
            this.totalBytes = totalBytes;
        }

        Account open(String name, long leastBytes, long mostBytes) {
            Account account = new Account(this, name, Math.min(leastBytes, mostBytes), mostBytes);
            accounts.add(account);
            return account;
        }
    }

    /** What one kind of thing takes. One thread changes it at a time, and any may read it. */
    public static final class Account {
        private final Pool pool;
        private final String name;
        private final long leastBytes;
        private final long mostBytes;
        private final AtomicLong bytes = new AtomicLong();

        private Account(Pool pool, String name, long leastBytes, long mostBytes) {
            this.pool = pool;
            this.name = name;
            this.leastBytes = leastBytes;
            this.mostBytes = mostBytes;
        }

        public String name() {
            return name;
        }

        public long usedBytes() {
            return bytes.getOpaque();
        }

        /** Returns how much this account may hold, beside what the others hold now or are assured of. */
        public long limitBytes() {
            long left = pool.totalBytes;
            for (int i = 0; i < pool.accounts.size(); i++) {
                Account other = pool.accounts.get(i);
                left -= other == this ? 0 : Math.max(other.leastBytes, other.usedBytes());
            }
            return Math.max(leastBytes, Math.min(mostBytes, left));
        }

        /** Tells whether this many bytes in all would be within the limit. */
        public boolean allows(long allBytes) {
            return allBytes <= leastBytes || allBytes <= limitBytes();
        }

        public boolean hasRoomFor(long moreBytes) {
            return allows(usedBytes() + moreBytes);
        }

        /** Tells whether over half is used, from where buffers are no longer kept larger than they need be. */
        public boolean isTight() {
            return !allows(2 * usedBytes());
        }

        /** Counts memory that has been taken, or with a negative number given back. */
        public void add(long moreBytes) {
            set(usedBytes() + moreBytes);
        }

        public void set(long allBytes) {
            bytes.setOpaque(allBytes);
        }
    }
}
