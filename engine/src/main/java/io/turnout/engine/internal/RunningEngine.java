package io.turnout.engine.internal;

import io.turnout.engine.Binding;
import io.turnout.engine.Engine;
import io.turnout.engine.Event;
import io.turnout.engine.Exchange;
import io.turnout.engine.Publisher;
import io.turnout.engine.RefusalListener;
import io.turnout.engine.Registration;
import io.turnout.engine.Requester;
import io.turnout.engine.SubscriptionBuilder;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.internal.dispatch.Dispatcher;
import io.turnout.engine.internal.publish.Requests;
import io.turnout.engine.internal.publish.Senders;
import io.turnout.engine.internal.ring.Ring;
import io.turnout.engine.internal.route.RoutedReader;
import io.turnout.engine.internal.route.Topology;
import io.turnout.engine.spi.Bounded;
import io.turnout.engine.spi.Chores;
import io.turnout.engine.spi.DiskWaits;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.Followers;
import io.turnout.engine.spi.HandlerScope;
import io.turnout.engine.spi.Inlet;
import io.turnout.engine.spi.RingReader;
import io.turnout.engine.spi.SubscriptionStatus;
import io.turnout.engine.spi.ViewRotation;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Puts an engine's parts together. */
public final class RunningEngine implements Engine, EngineAccess {
    private final EngineOptions options;
    private final Topology topology = new Topology();
    private final Refusals refusals = new Refusals();
    private final Ring ring;
    private final Senders senders;
    private final Dispatcher dispatcher;
    private final Requests requests;
    private final Shutdown shutdown;
    private final Drain drain;
    private volatile boolean hasJournal;

    public RunningEngine(EngineOptions options) {
        this.options = options;
        topology.declareVirtualHost(VirtualHost.DEFAULT);
        WallClock wallClock = new WallClock();
        ring = new Ring(
                options.ringSize(),
                options.ringBytes(),
                options.spillBytes(),
                Objects.requireNonNullElse(options.clock(), wallClock));
        senders = new Senders(ring, topology, options.maxBodyBytes());
        dispatcher = new Dispatcher(ring, topology, options.dispatch());
        dispatcher.beforeEachClose(senders::sendOpenBatches);
        RequestTimer requestTimer = new RequestTimer(ring.handlers());
        requests = new Requests(this, senders, requestTimer.timer());
        drain = new Drain(ring, dispatcher);
        shutdown = new Shutdown(ring, dispatcher, drain);
        shutdown.attach(senders::reportOpenBatches);
        shutdown.attach(new Chores("turnout-chores")
                .every(Duration.ofSeconds(1), wallClock::follow)
                .every(Duration.ofSeconds(1), senders::sweep)
                .every(options.stallWarning(), this::reportStalls)
                .start());
        shutdown.attach(requestTimer);
        shutdown.attach(requests::close);
    }

    @Override
    public SubscriptionBuilder subscription(String... patterns) {
        return dispatcher.subscription(exchange(DEFAULT_EXCHANGE), List.of(patterns));
    }

    @Override
    public Publisher publisher(Exchange exchange) {
        return senders.publisher(exchange);
    }

    @Override
    public Requester requester(Exchange exchange) {
        return requests.requester(exchange);
    }

    @Override
    public VirtualHost virtualHost(String name) {
        VirtualHost found = topology.findVirtualHost(name);
        return found != null ? found : topology.declareVirtualHost(name);
    }

    @Override
    public @Nullable VirtualHost findVirtualHost(String name) {
        return topology.findVirtualHost(name);
    }

    @Override
    public List<VirtualHost> virtualHosts() {
        return topology.virtualHosts();
    }

    @Override
    public void drain() {
        if (isWaitingForThisThread()) {
            throw new IllegalStateException("a handler cannot drain its engine, since it would wait for itself");
        }
        senders.sendOpenBatches();
        if (!drain.awaitHandled(() -> false, false)) {
            throw new IllegalStateException(
                    Thread.currentThread().isInterrupted()
                            ? "interrupted while waiting for events to be handled"
                            : "the engine cannot be drained, since its handlers are waiting for this thread");
        }
        if (dispatcher.hasStopped() && !shutdown.hasDeliveredAll()) {
            throw new IllegalStateException("the engine was closed before all events had been handled");
        }
    }

    @Override
    public boolean drain(BooleanSupplier ringIsHeldUp) {
        senders.sendOpenBatches();
        return drain.awaitHandled(ringIsHeldUp, true);
    }

    @Override
    public boolean sendOpenBatches() {
        return senders.sendOpenBatches();
    }

    @Override
    public boolean awaitSequenced(BooleanSupplier giveUp) {
        return drain.awaitSequenced(giveUp);
    }

    @Override
    public HandlerScope noteFollowers(Followers followers) {
        drain.noteFollowers(followers);
        return ring.followers();
    }

    @Override
    public boolean isWaitingForCallersLock() {
        return dispatcher.isAnyHandlerLockedOut();
    }

    @Override
    public boolean isWaitingForThisThread() {
        return ring.handlers().waitsForCurrentThread();
    }

    @Override
    public void close() {
        senders.sendOpenBatches();
        shutdown.close(Long.MAX_VALUE);
    }

    @Override
    public boolean close(Duration deadline) {
        senders.sendOpenBatches();
        return shutdown.close(Math.max(0, TimeUnit.NANOSECONDS.convert(deadline)));
    }

    @Override
    public RingReader openReader(String name, Runnable wake) {
        checkOpen();
        return new RoutedReader(ring, topology, name, ViewRotation.single(), wake);
    }

    @Override
    public Inlet openInlet() {
        checkOpen();
        return senders.inlet();
    }

    @Override
    public void startSequencesAt(long first) {
        ring.startSequencesAt(first);
    }

    @Override
    public boolean hasJournal() {
        return hasJournal;
    }

    @Override
    public void noteJournal(DiskWaits waits) {
        dispatcher.noteJournal(waits);
        hasJournal = true;
    }

    @Override
    public long lastSequence() {
        return ring.lastSequence();
    }

    @Override
    public int ringSize() {
        return ring.size();
    }

    @Override
    public int maxBodyBytes() {
        return options.maxBodyBytes();
    }

    @Override
    public long timeNanos() {
        return ring.timeNanos();
    }

    @Override
    public List<SubscriptionStatus> subscriptions() {
        return dispatcher.subscriptions();
    }

    @Override
    public boolean isClosing() {
        return ring.isClosing();
    }

    @Override
    public void onExchangeDeleted(Consumer<Exchange> listener) {
        topology.onExchangeDeleted(listener);
    }

    @Override
    public Registration onRefusal(RefusalListener listener) {
        return refusals.add(listener);
    }

    @Override
    public void reportRefusal(Event event, String queue) {
        refusals.report(event, queue);
    }

    @Override
    public void setExchangeId(Exchange exchange, long id) {
        topology.own(exchange).origin().setId(id);
    }

    @Override
    public long exchangeId(Exchange exchange) {
        return topology.own(exchange).origin().id();
    }

    @Override
    public boolean hasRoom(Binding binding, int events, long bodyBytes) {
        return !(topology.attachmentOf(binding) instanceof Bounded bounded) || bounded.hasRoom(events, bodyBytes);
    }

    @Override
    public boolean couldEverHold(Binding binding, long bodyBytes) {
        return !(topology.attachmentOf(binding) instanceof Bounded bounded) || bounded.couldEverHold(bodyBytes);
    }

    @Override
    public void beforeClosingInlets(LongConsumer step) {
        shutdown.beforeClosingRing(step);
    }

    @Override
    public void closeWithEngine(AutoCloseable attachment) {
        shutdown.attach(attachment);
    }

    private void checkOpen() {
        if (ring.isClosing()) {
            throw new IllegalStateException("the engine is closed");
        }
    }

    /** A log handler may publish the warning to this engine, whose ring the stalled handler has filled. */
    private void reportStalls() {
        HandlerScope.Depth depth = ring.handlers().enter();
        try {
            dispatcher.reportStalls();
        } finally {
            depth.leave();
        }
    }
}
