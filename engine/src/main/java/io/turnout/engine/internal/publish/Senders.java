package io.turnout.engine.internal.publish;

import io.turnout.engine.Batch;
import io.turnout.engine.Exchange;
import io.turnout.engine.Publisher;
import io.turnout.engine.internal.ring.Ring;
import io.turnout.engine.internal.ring.RingWriter;
import io.turnout.engine.internal.route.Router;
import io.turnout.engine.internal.route.Topology;
import io.turnout.engine.spi.HandlerScope;
import io.turnout.engine.spi.Inlet;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.agrona.collections.ArrayListUtil;
import org.jspecify.annotations.Nullable;

/**
 * Makes publishers and inlets, and finds each thread a {@link Sender}. The first few threads keep theirs until they end,
 * and publish without a lock. Any others borrow from a {@link SenderPool}, so the memory does not grow with their number.
 * There is no {@code ThreadLocal}: that would keep a closed engine alive, and never give back what an ended thread held.
 */
public final class Senders {
    /** Each holds a chunk of the ring. */
    private static final int DEDICATED_SENDERS = 64;
    /** Each holds 1.25 MiB of caches once it is busy, as does each pool's. */
    private static final int DEDICATED_STAGINGS = 16;

    private static final int POOLS = 8;

    private final Ring ring;
    private final Topology topology;
    private final int maxBodyBytes;
    private final SenderPool[] pools = new SenderPool[POOLS];
    private final Map<Thread, Sender> byThread = new ConcurrentHashMap<>();
    /** The same senders, to go through without garbage. */
    private final ArrayList<Sender> dedicated = new ArrayList<>();

    private volatile boolean allDedicated;
    private int stagings;

    /** Until a thread has gone without a staging area of its own, no pool has anything to sweep. */
    private boolean poolsUsed;

    public Senders(Ring ring, Topology topology, int maxBodyBytes) {
        this.ring = ring;
        this.topology = topology;
        this.maxBodyBytes = maxBodyBytes;
        Arrays.setAll(pools, i -> new SenderPool(ring, topology, this::newStaging));
    }

    public Publisher publisher(Exchange exchange) {
        return new ExchangePublisher(this, topology.own(exchange));
    }

    public Inlet inlet() {
        return new LoopInlet(topology, newStaging(), new RingWriter(ring, true));
    }

    /** Sends the batches that ended threads left open, and takes back their memory. */
    public synchronized void sweep() {
        boolean anyEnded = false;
        for (int i = dedicated.size() - 1; i >= 0; i--) {
            Sender sender = dedicated.get(i);
            Thread thread = sender.thread;
            if (thread != null && !thread.isAlive() && sender.sendAbandoned()) {
                ArrayListUtil.fastUnorderedRemove(dedicated, i);
                byThread.remove(thread);
                stagings -= sender.hasOwnStaging() ? 1 : 0;
                sender.release();
                anyEnded = true;
            }
        }
        allDedicated = dedicated.size() == DEDICATED_SENDERS;
        for (int i = 0; poolsUsed && i < POOLS; i++) {
            anyEnded |= pools[i].sweep();
        }
        if (anyEnded) {
            ring.trim();
        }
    }

    /** Sends the open batches of this thread and of those that have ended. Returns false if this one's is still held. */
    public boolean sendOpenBatches() {
        Sender own = find(Thread.currentThread());
        boolean sent = true;
        if (own != null && own.heldEvents() > 0) {
            sent = own.sendAbandoned();
            own.finishCall();
        }
        sweep();
        return sent;
    }

    /** Logs what is left in open batches once the engine has closed. Their threads may never come back to be told. */
    public void reportOpenBatches() {
        long held = 0;
        for (Sender sender : byThread.values()) {
            held += sender.heldEvents();
        }
        for (SenderPool pool : pools) {
            held += pool.heldEvents();
        }
        if (held > 0) {
            System.getLogger("io.turnout.engine")
                    .log(Level.WARNING, held + " events were not published: their batches were open at the close");
        }
    }

    /** Tells whether any thread holds events that it added through this batch. */
    synchronized boolean holdsEventsOf(Batch batch) {
        boolean held = false;
        for (int i = 0; i < dedicated.size(); i++) {
            held |= dedicated.get(i).holdsEventsOf(batch);
        }
        for (SenderPool pool : pools) {
            held |= pool.holdsEventsOf(batch);
        }
        return held;
    }

    /** Returns this thread's sender, unless it has to borrow one. */
    @Nullable
    Sender findDedicated() {
        return byThread.get(Thread.currentThread());
    }

    Topology topology() {
        return topology;
    }

    HandlerScope handlers() {
        return ring.handlers();
    }

    /** Returns this thread's sender, which gives itself back, if it is borrowed, once it holds no draft or batch. */
    Sender current() {
        Thread thread = Thread.currentThread();
        Sender sender = allDedicated ? byThread.get(thread) : findOrDedicate(thread);
        return sender != null ? sender : poolOf(thread).borrow(thread);
    }

    private @Nullable Sender find(Thread thread) {
        Sender sender = byThread.get(thread);
        return sender != null ? sender : poolOf(thread).find(thread);
    }

    private @Nullable Sender findOrDedicate(Thread thread) {
        Sender sender = find(thread);
        return sender != null ? sender : dedicate(thread);
    }

    private synchronized @Nullable Sender dedicate(Thread thread) {
        if (allDedicated) {
            return null;
        }
        Staging own = stagings < DEDICATED_STAGINGS ? newStaging() : null;
        stagings += own != null ? 1 : 0;
        poolsUsed |= own == null;
        Sender sender = Sender.dedicated(topology, new RingWriter(ring, false), poolOf(thread), own);
        byThread.put(thread, sender);
        dedicated.add(sender);
        allDedicated = dedicated.size() == DEDICATED_SENDERS;
        return sender;
    }

    private SenderPool poolOf(Thread thread) {
        return pools[(int) (thread.getId() % POOLS)];
    }

    private Staging newStaging() {
        return new Staging(new Router(topology), maxBodyBytes);
    }
}
