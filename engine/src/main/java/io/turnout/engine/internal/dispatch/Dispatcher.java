package io.turnout.engine.internal.dispatch;

import io.turnout.engine.EventHandler;
import io.turnout.engine.Exchange;
import io.turnout.engine.Subscription;
import io.turnout.engine.SubscriptionBuilder;
import io.turnout.engine.internal.ring.Ring;
import io.turnout.engine.internal.route.Topology;
import io.turnout.engine.spi.DiskWaits;
import io.turnout.engine.spi.Standstill;
import io.turnout.engine.spi.SubscriptionStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Places subscriptions on lanes or in mailboxes, and owns the threads that serve them. A thread starts when needed. */
public final class Dispatcher {
    static final int ANY_LANE = -1;
    private static final long GRACE_NANOS = 100_000_000;

    final Ring ring;
    final Topology topology;
    final DispatchOptions options;
    final Feeds feeds;

    private final @Nullable Lane[] lanes;
    private final List<Worker> workers = new ArrayList<>();
    private int nextLane;
    private volatile boolean stopped;
    private volatile Runnable sendOpenBatches = () -> {};
    private volatile @Nullable DiskWaits disk;

    public Dispatcher(Ring ring, Topology topology, DispatchOptions options) {
        this.ring = ring;
        this.topology = topology;
        this.options = options;
        lanes = new Lane[options.lanes()];
        feeds = new Feeds(this);
    }

    public SubscriptionBuilder subscription(Exchange exchange, List<String> patterns) {
        return new Planner(this, exchange, patterns);
    }

    public List<SubscriptionStatus> subscriptions() {
        List<Recipient> all = new ArrayList<>();
        for (Lane lane : lanes) {
            if (lane != null) {
                all.addAll(lane.recipients());
            }
        }
        all.addAll(feeds.members());
        return all.stream().map(Recipient::status).toList();
    }

    /** Call at the interval after which a reader counts as stalled. */
    public void reportStalls() {
        long interval = options.stallWarning().toMillis();
        for (Lane lane : lanes) {
            if (lane != null) {
                lane.watch.check(interval);
            }
        }
        feeds.reportStalls();
    }

    /** Tells whether the engine's threads are done with every event up to this sequence. */
    public synchronized boolean hasHandled(long sequence) {
        return Arrays.stream(lanes).allMatch(lane -> lane == null || lane.position() >= sequence)
                && feeds.hasHandled(sequence)
                && workers.stream().noneMatch(Worker::isFinishing);
    }

    /** Keeps subscriptions that nobody polls from holding up a closing engine. */
    public void unblockPollers() {
        feeds.unblockPollersUpTo(Long.MAX_VALUE);
    }

    /** Keeps subscriptions that nobody polls from holding events in the spill. Call for as long as that is needed. */
    public void makeRoomForSpill() {
        feeds.unblockPollersUpTo(ring.lastSequence());
    }

    /** Has a subscription's close run this first, on the caller's thread. */
    public void beforeEachClose(Runnable send) {
        sendOpenBatches = send;
    }

    public void noteJournal(DiskWaits waits) {
        disk = waits;
    }

    /** Tells whether any handler on the engine's threads is waiting for a full disk. */
    public synchronized boolean isAnyHandlerHeldUp() {
        return workers.stream().anyMatch(this::isHeldUp);
    }

    /** Tells whether the handlers have done what they can to make room in the ring. */
    public boolean canMakeNoRoom() {
        return hasHandled(ring.lastSequence()) || isAnyHandlerHeldUp();
    }

    /** Tells whether any handler on the engine's threads is waiting for a lock that this thread holds. */
    public synchronized boolean isAnyHandlerLockedOut() {
        return workers.stream().anyMatch(Worker::waitsForCallersLock);
    }

    public LockWatch newLockWatch() {
        return new LockWatch(this::isAnyHandlerLockedOut);
    }

    boolean isHeldUp(Worker worker) {
        DiskWaits waits = disk;
        return waits != null && worker.isHeldUpBy(waits);
    }

    /** Tells whether events will stay in the spill until something outside the engine changes. */
    boolean isSpillHeldUp(Standstill standstill) {
        DiskWaits waits = disk;
        return ((waits != null && waits.holdsUpRing()) || standstill.hasLasted()) && canMakeNoRoom();
    }

    void sendOpenBatches() {
        sendOpenBatches.run();
    }

    public boolean hasStopped() {
        return stopped;
    }

    /** Ends all subscriptions and threads. If not drained, it interrupts them, and does not wait long. */
    public void stop(boolean drained) throws InterruptedException {
        List<Worker> started;
        synchronized (this) {
            stopped = true;
            for (Lane lane : lanes) {
                if (lane != null) {
                    lane.stopCalls();
                }
            }
            started = List.copyOf(workers);
        }
        started.forEach(Worker::stop);
        feeds.stop();
        if (!drained) {
            started.forEach(Worker::interrupt);
        }
        long start = System.nanoTime();
        for (Worker worker : started) {
            worker.join(drained ? Long.MAX_VALUE : GRACE_NANOS - (System.nanoTime() - start));
        }
    }

    synchronized Subscription share(SubscriptionPlan plan, int wantedLane, EventHandler handler) {
        checkOpen();
        int number = wantedLane;
        if (number == ANY_LANE) {
            number = nextLane;
            nextLane = (nextLane + 1) % lanes.length;
        }
        Lane lane = lanes[number];
        if (lane == null) {
            Worker worker = newWorker("lane-" + number);
            lane = new Lane(this, "lane " + number, worker);
            start(worker, lane, lane::close);
            lanes[number] = lane;
        }
        return lane.subscribe(plan, handler);
    }

    synchronized Subscription isolate(SubscriptionPlan plan, EventHandler handler) {
        Worker worker = newWorker(plan.name());
        Member member = join(plan, worker::wake, worker);
        start(worker, member.dutyTo(handler), member::detach);
        return member;
    }

    Member join(SubscriptionPlan plan, Runnable wake) {
        return join(plan, wake, null);
    }

    private synchronized Member join(SubscriptionPlan plan, Runnable wake, @Nullable Worker worker) {
        checkOpen();
        return feeds.join(plan, wake, worker);
    }

    synchronized Feeder startFeeder(Runnable afterProgress) {
        Feeder feeder = new Feeder(this, newWorker("feeder"), afterProgress);
        start(feeder.worker, feeder, feeder::close);
        return feeder;
    }

    private Worker newWorker(String name) {
        return new Worker("turnout-" + name, options.waitStrategy());
    }

    private void start(Worker worker, Worker.Duty duty, Runnable undo) {
        try {
            worker.start(options.threadFactory(), duty);
        } catch (RuntimeException | OutOfMemoryError noThread) {
            undo.run();
            throw noThread;
        }
        workers.removeIf(Worker::hasEnded);
        workers.add(worker);
    }

    /** A handler may still subscribe while the engine drains. */
    private void checkOpen() {
        if (stopped
                || (ring.isClosing()
                        && !ring.handlers().isInside()
                        && !ring.followers().isInside())) {
            throw new IllegalStateException("the engine is closed");
        }
    }
}
