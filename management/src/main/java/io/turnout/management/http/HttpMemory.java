package io.turnout.management.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.Channel;
import io.turnout.broker.spi.MemoryBudget;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Keeps the budget's account for HTTP. A request that does not fit waits, and is then refused. To make room for it, connections
 * that hold memory without making progress are dropped, largest first. Safe for any thread.
 */
final class HttpMemory {
    /** A body or an answer up to this size is never refused, so that an operator can still ask and act. */
    static final int SMALL_BYTES = 16 * 1024;

    private static final long PATIENCE_MILLIS = MemoryBudget.STALL_MILLIS + 2000;
    private static final long RECHECK_MILLIS = 100;

    private final MemoryBudget.Account account;
    private final Set<Share> shares = new HashSet<>();

    /** The part of the account that handlers are working in, which comes back whatever their clients do. */
    private long workingBytes;

    HttpMemory(MemoryBudget.Account account) {
        this.account = account;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // it returns the same future
    synchronized Share open(Channel channel) {
        Share share = new Share(channel);
        shares.add(share);
        channel.closeFuture().addListener(closed -> share.close());
        return share;
    }

    /** Drops stalled connections until what clients hold leaves room for so much more, and tells whether it does. */
    @SuppressWarnings("FutureReturnValueIgnored") // nothing can be done about a close that fails
    private boolean makeRoom(long bytes) {
        while (!account.hasRoomFor(bytes - workingBytes)) {
            Share largest = shares.stream()
                    .filter(Share::isStalled)
                    .max(Comparator.comparingLong(share -> share.held))
                    .orElse(null);
            if (largest == null) {
                return false;
            }
            largest.close();
            largest.channel.close();
        }
        return true;
    }

    private void await(BooleanSupplier room) {
        long start = System.nanoTime();
        try {
            while (!room.getAsBoolean()) {
                if (System.nanoTime() - start > MILLISECONDS.toNanos(PATIENCE_MILLIS)) {
                    throw refusal();
                }
                wait(RECHECK_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw refusal();
        }
    }

    HttpError refusal() {
        return new HttpError(
                503,
                "the server's " + (account.limitBytes() >> 20)
                        + " MiB of memory for HTTP is in use; try again, or ask for a page");
    }

    /** What one connection holds. */
    final class Share {
        private final Channel channel;
        private long held;
        private long working;
        private long lastProgressNanos;
        private boolean awaitsClient;
        private boolean closed;

        private Share(Channel channel) {
            this.channel = channel;
        }

        /** Counts more of a body, or refuses it. It cannot wait, since bodies would wait for each other. */
        void receive(long bytes) {
            synchronized (HttpMemory.this) {
                onProgress(true);
                if (held + bytes > SMALL_BYTES && !account.allows(held + bytes)) {
                    throw new HttpError(
                            413,
                            "the body needs more than the server's " + (account.limitBytes() >> 20)
                                    + " MiB of memory for HTTP; send it in parts, or give the server more heap");
                } else if (held + bytes > SMALL_BYTES && !makeRoom(bytes)) {
                    throw refusal();
                }
                add(bytes);
            }
        }

        /** Waits for memory for a handler to work in. One at a time always may. */
        void startWork(long bytes) {
            synchronized (HttpMemory.this) {
                await(() -> workingBytes == 0 || account.hasRoomFor(bytes));
                setWorking(bytes);
            }
        }

        void endWork() {
            synchronized (HttpMemory.this) {
                setWorking(0);
                HttpMemory.this.notifyAll();
            }
        }

        /** Tells whether the account is within its limit, or could be brought there. */
        boolean hasRoom() {
            synchronized (HttpMemory.this) {
                return makeRoom(0);
            }
        }

        /** Waits until it is, and then counts an answer. */
        void addWhenRoom(long bytes) {
            synchronized (HttpMemory.this) {
                await(() -> makeRoom(0));
                add(bytes);
            }
        }

        void add(long bytes) {
            synchronized (HttpMemory.this) {
                held += closed ? 0 : bytes;
                account.add(closed ? 0 : bytes);
            }
        }

        /** Notes that the request has moved on, and whether the next step is the client's. */
        void onProgress(boolean clientIsNext) {
            synchronized (HttpMemory.this) {
                awaitsClient = clientIsNext;
                lastProgressNanos = System.nanoTime();
            }
        }

        void release() {
            synchronized (HttpMemory.this) {
                add(-held);
                HttpMemory.this.notifyAll();
            }
        }

        HttpError refusal() {
            return HttpMemory.this.refusal();
        }

        /** What a handler is still working on stays counted until it ends. */
        private void close() {
            synchronized (HttpMemory.this) {
                setWorking(working > 0 ? working + held : 0);
                release();
                closed = true;
                shares.remove(this);
            }
        }

        private void setWorking(long bytes) {
            workingBytes += bytes - working;
            account.add(bytes - working);
            working = bytes;
        }

        private boolean isStalled() {
            return held > 0
                    && awaitsClient
                    && System.nanoTime() - lastProgressNanos >= MILLISECONDS.toNanos(MemoryBudget.STALL_MILLIS);
        }
    }
}
