package io.turnout.engine.internal.dispatch;

import io.turnout.engine.EventHandler;
import io.turnout.engine.Exchange;
import io.turnout.engine.Subscription;
import io.turnout.engine.SubscriptionBuilder;
import io.turnout.engine.internal.EngineOptions;
import io.turnout.engine.internal.ring.Ring;
import io.turnout.engine.internal.route.Topology;
import io.turnout.engine.spi.SubscriptionStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Places subscriptions on lanes or in mailboxes, and owns the threads that serve them. A thread starts when needed. */
public final class Dispatcher {
    static final int ANY_LANE = -1;
    private static final long GRACE_NANOS = 100_000_000;

    final Ring ring;
    final Topology topology;
    final EngineOptions options;

    private final @Nullable Lane[] lanes;
    private final List<Worker> workers = new ArrayList<>();
    private final Map<Mailbox, Feed> feeds = new ConcurrentHashMap<>();
    private final Map<String, Mailbox> groups = new HashMap<>();
    private final Consumer<Feed> reportStall;
    private @Nullable Feeder feeder;
    private int nextLane;
    private boolean stopped;

    public Dispatcher(Ring ring, Topology topology, EngineOptions options) {
        this.ring = ring;
        this.topology = topology;
        this.options = options;
        lanes = new Lane[options.lanes()];
        reportStall = feed -> feed.reportStall(options.stallWarning().toMillis());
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
        feeds.keySet().forEach(mailbox -> all.addAll(mailbox.members()));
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
        feeds.values().forEach(reportStall);
    }

    /** Tells whether the mailboxes leave the engine's threads nothing to do. */
    public synchronized boolean isDrained() {
        return feeds.keySet().stream().allMatch(Mailbox::isDrained)
                && workers.stream().noneMatch(Worker::isFinishing);
    }

    /** Keeps subscriptions that nobody polls from holding up a closing engine. */
    public synchronized void unblockPollers() {
        feeds.keySet().forEach(Mailbox::unblockIfPolled);
    }

    /** Ends all subscriptions and threads. If not drained, it interrupts them, and does not wait long. */
    public void stop(boolean drained) throws InterruptedException {
        List<Worker> started;
        List<Mailbox> mailboxes;
        synchronized (this) {
            stopped = true;
            for (Lane lane : lanes) {
                if (lane != null) {
                    lane.detachAll();
                }
            }
            started = List.copyOf(workers);
            mailboxes = List.copyOf(feeds.keySet());
        }
        started.forEach(Worker::stop);
        mailboxes.forEach(mailbox -> mailbox.members().forEach(Member::end));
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

    synchronized void leave(Mailbox mailbox, Member member) {
        if (mailbox.leave(member)) {
            groups.remove(mailbox.plan.group(), mailbox);
            Feed feed = feeds.remove(mailbox);
            if (feed != null) {
                feeder().remove(feed);
            }
        }
    }

    private synchronized Member join(SubscriptionPlan plan, Runnable wake, @Nullable Worker worker) {
        checkOpen();
        Mailbox group = groups.get(plan.group());
        if (group != null) {
            if (!plan.canShareRingWith(group.plan)) {
                throw new IllegalArgumentException(
                        "group '" + plan.group() + "' exists with other bindings, capacity, policy or keying");
            }
            return group.join(new Member(this, plan.name(), group, wake, worker));
        }
        Feed feed = new Feed(this, plan, feeder());
        Member member = feed.mailbox.join(new Member(this, plan.name(), feed.mailbox, wake, worker));
        feeds.put(feed.mailbox, feed);
        plan.bindOrClose(feed.destination, member::detach);
        if (plan.group() != null) {
            groups.put(plan.group(), feed.mailbox);
        }
        return member;
    }

    private Feeder feeder() {
        Feeder running = feeder;
        if (running == null) {
            running = new Feeder(this, newWorker("feeder"));
            start(running.worker, running, running::close);
            feeder = running;
        }
        return running;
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
        if (stopped || (ring.isClosing() && !ring.handlers().isInside())) {
            throw new IllegalStateException("the engine is closed");
        }
    }
}
