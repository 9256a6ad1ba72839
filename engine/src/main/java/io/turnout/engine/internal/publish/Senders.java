package io.turnout.engine.internal.publish;

import io.turnout.engine.Exchange;
import io.turnout.engine.Publisher;
import io.turnout.engine.internal.ring.Ring;
import io.turnout.engine.internal.ring.RingWriter;
import io.turnout.engine.internal.route.Router;
import io.turnout.engine.internal.route.Topology;
import io.turnout.engine.spi.HandlerScope;
import io.turnout.engine.spi.Inlet;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.agrona.collections.ArrayListUtil;

/**
 * Makes publishers and inlets, and keeps each thread's {@link Sender}. Not a {@code ThreadLocal}: that would keep a
 * closed engine alive, and never give back the chunk of a thread that has ended.
 */
public final class Senders {
    private static final int FIRST_SWEEP = 16;

    private final Ring ring;
    private final Topology topology;
    private final int maxBodyBytes;
    private final Map<Thread, Sender> byThread = new ConcurrentHashMap<>();
    /** The same senders, to go through without garbage. */
    private final ArrayList<Sender> all = new ArrayList<>();

    private int nextSweep = FIRST_SWEEP;

    public Senders(Ring ring, Topology topology, int maxBodyBytes) {
        this.ring = ring;
        this.topology = topology;
        this.maxBodyBytes = maxBodyBytes;
    }

    public Publisher publisher(Exchange exchange) {
        return new ExchangePublisher(this, topology.own(exchange));
    }

    public Inlet inlet() {
        return new LoopInlet(topology, newStaging(true));
    }

    Topology topology() {
        return topology;
    }

    Sender current() {
        Sender sender = byThread.get(Thread.currentThread());
        return sender != null ? sender : register();
    }

    /** Takes back the memory of threads that have ended. */
    public synchronized void sweep() {
        for (int i = all.size() - 1; i >= 0; i--) {
            Sender sender = all.get(i);
            if (!sender.thread.isAlive()) {
                ArrayListUtil.fastUnorderedRemove(all, i);
                byThread.remove(sender.thread);
                sender.release();
            }
        }
        nextSweep = Math.max(FIRST_SWEEP, 2 * byThread.size());
    }

    HandlerScope handlers() {
        return ring.handlers();
    }

    private synchronized Sender register() {
        if (byThread.size() >= nextSweep) {
            sweep();
        }
        Sender sender = new Sender(topology, newStaging(false));
        byThread.put(sender.thread, sender);
        all.add(sender);
        return sender;
    }

    private Staging newStaging(boolean neverWaits) {
        return new Staging(new Router(topology), new RingWriter(ring, neverWaits), maxBodyBytes);
    }
}
