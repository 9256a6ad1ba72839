package io.turnout.transport.common.connection;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.turnout.broker.spi.MemoryBudget;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One account of the memory budget, with each connection's share of it. It may be overdrawn by a reserve, which serves the
 * connections that make progress. Those that hold it without any are dropped, largest first. The loop owns it.
 */
final class SocketAccount {
    /** While an account is over its limit, only messages up to this size go on as before. */
    static final int SMALL_BYTES = 64 * 1024;

    private static final long STALL_NANOS = MILLISECONDS.toNanos(MemoryBudget.STALL_MILLIS);
    private static final long STALL_WHEN_FULL_NANOS = MILLISECONDS.toNanos(250);
    private static final Comparator<Share> BY_SIZE = Comparator.comparingLong(share -> share.bytes);

    enum Level {
        UNDER_LIMIT,
        ON_RESERVE,
        FULL
    }

    private final Set<Share> shares = new HashSet<>();
    private final MemoryBudget.Account account;
    private final int reserveOneIn;
    private final int largestBytes;

    /** The reserve is a part of the limit, and the largest thing that may be the one to cross it. */
    SocketAccount(MemoryBudget.Account account, int reserveOneIn, int largestBytes) {
        this.account = account;
        this.reserveOneIn = reserveOneIn;
        this.largestBytes = largestBytes;
    }

    /** Opens a share, whose connection is dropped by the action, with a reason. */
    Share open(Consumer<String> drop) {
        Share share = new Share(drop);
        shares.add(share);
        return share;
    }

    Level level() {
        if (account.hasRoomFor(0)) {
            return Level.UNDER_LIMIT;
        }
        long limit = account.limitBytes();
        return account.usedBytes() <= limit + limit / reserveOneIn + largestBytes ? Level.ON_RESERVE : Level.FULL;
    }

    void dropStalled() {
        dropStalled(Level.UNDER_LIMIT, STALL_NANOS);
        dropStalled(Level.ON_RESERVE, STALL_WHEN_FULL_NANOS);
    }

    private void dropStalled(Level downTo, long stallNanos) {
        if (level().compareTo(downTo) <= 0) {
            return;
        }
        long now = System.nanoTime();
        List<Share> stalled = shares.stream()
                .filter(share -> share.behind && share.bytes > 0 && now - share.behindSinceNanos >= stallNanos)
                .sorted(BY_SIZE.reversed())
                .toList();
        for (int i = 0; i < stalled.size() && level().compareTo(downTo) > 0; i++) {
            stalled.get(i).drop("it makes no progress");
        }
    }

    /** What one connection holds. */
    final class Share {
        private final Consumer<String> drop;
        private long bytes;
        private boolean behind;
        private long behindSinceNanos;
        private boolean closed;

        private Share(Consumer<String> drop) {
            this.drop = drop;
        }

        long bytes() {
            return bytes;
        }

        void set(long held) {
            if (!closed) {
                account.add(held - bytes);
                bytes = held;
            }
        }

        /** Counts what has been taken already, and so cannot wait. Past the reserve, another connection or this must go. */
        void setOrDrop(long held) {
            boolean grew = held > bytes;
            set(held);
            if (grew && !closed && level() == Level.FULL) {
                dropStalled();
                if (level() == Level.FULL && !shares.isEmpty()) {
                    Collections.max(shares, BY_SIZE).drop("it holds the most");
                }
            }
        }

        boolean isBehind() {
            return behind;
        }

        /** Notes whether it is the peer that the memory waits for, and returns whether that changed. */
        boolean setBehind(boolean now) {
            if (now == behind) {
                return false;
            }
            behind = now;
            behindSinceNanos = now ? System.nanoTime() : 0;
            return true;
        }

        void close() {
            set(0);
            closed = true;
            shares.remove(this);
        }

        private void drop(String why) {
            drop.accept(why + ", and the server's memory for " + account.name() + " is over its limit of "
                    + account.limitBytes() + " bytes");
        }
    }
}
