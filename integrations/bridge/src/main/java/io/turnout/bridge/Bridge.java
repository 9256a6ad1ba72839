package io.turnout.bridge;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Threads;
import io.turnout.engine.Engine;
import io.turnout.engine.spi.HandlerScope;
import io.turnout.journal.Journal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Forwards chosen patterns between an engine and an AMQP or STOMP broker. An outage or a restart at either end loses
 * nothing, but may repeat some events; a repeat has the same {@value #ID_HEADER} header.
 *
 * <pre>{@code
 * Bridge bridge = Bridge.to("amqp://user:password@hub:5672").outbound("plant.#").inbound("orders.#").start(engine, journal);
 * }</pre>
 */
public final class Bridge implements AutoCloseable {
    /** The header that identifies an event which a bridge has sent: that bridge's id, a colon and a sequence. */
    public static final String ID_HEADER = "x-turnout-id";

    static final Duration RETRY = Duration.ofSeconds(1);

    /** The running bridges, by journal and name. Two that shared a cursor would each skip what the other had sent. */
    private static final Set<Path> RUNNING = ConcurrentHashMap.newKeySet();

    private final Path place;
    private final Route route;
    private final @Nullable Outbound outbound;
    private final Inbound inbound;
    private final CountDownLatch closing = new CountDownLatch(1);
    private final CompletableFuture<BrokerConnection> connection = new CompletableFuture<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();

    Bridge(Route route, Engine engine, Journal journal) {
        this.route = route;
        engine.exchange(route.localExchange()); // refuses one that is missing
        place = journal.directory().toAbsolutePath().resolve(route.name());
        if (!RUNNING.add(place)) {
            throw new IllegalStateException("this journal already has a bridge named " + route.name());
        }
        try {
            Identity identity = Identity.of(route.name(), journal);
            outbound = route.outbound().isEmpty() ? null : new Outbound(route, identity, journal, closing);
            inbound = new Inbound(route, identity, engine, journal);
        } catch (RuntimeException e) {
            RUNNING.remove(place);
            throw e;
        }
        Threads.POOL.execute(this::run);
    }

    /** Starts to describe a bridge to an {@code amqp://}, {@code amqps://}, {@code stomp://} or {@code stomps://} address. */
    public static BridgeBuilder to(String address) {
        return to(BusSettings.of(address));
    }

    public static BridgeBuilder to(BusSettings remote) {
        return new BridgeBuilder(remote);
    }

    /** Tells whether the remote broker is there, and collects what is to come in. */
    public boolean isConnected() {
        return connection.isDone() && connection.join().isConnected();
    }

    /**
     * Stops forwarding. What is published meanwhile goes when a bridge of this name next starts. If a full ring or disk
     * holds the bridge up for twice its address's timeout, this returns, and the bridge stops once it can. Called from
     * a handler, it does not wait.
     */
    @Override
    public void close() {
        closing.countDown();
        if (HandlerScope.isInsideAny()) {
            return; // the bridge may be waiting for this handler to make room in the ring
        }
        long patience = 2 * route.remote().timeout().toMillis();
        stopped.copy().completeOnTimeout(null, patience, TimeUnit.MILLISECONDS).join();
    }

    private void run() {
        CompletableFuture<Void> offering =
                CompletableFuture.runAsync(() -> inbound.offerRefusedAgain(closing), Threads.POOL);
        CompletableFuture<Void> spooling =
                outbound == null ? CompletableFuture.completedFuture(null) : outbound.startSpooling();
        try (BrokerConnection remote = connect()) {
            if (remote != null) {
                connection.complete(remote);
                if (outbound == null) {
                    closing.await();
                } else {
                    outbound.run(remote);
                }
            }
        } catch (InterruptedException | RuntimeException e) {
            route.remote().report(Failures.of("the bridge " + route.name() + " has stopped", e));
        } finally {
            closing.countDown(); // in case a failure has stopped it
            var unused = CompletableFuture.allOf(offering, spooling).whenComplete((result, failure) -> release());
        }
    }

    private void release() {
        try {
            if (outbound != null) {
                outbound.close();
            }
        } finally {
            RUNNING.remove(place);
            stopped.complete(null);
        }
    }

    /** Tries until the broker is there, since it may start after this engine. Returns null if closed first. */
    private @Nullable BrokerConnection connect() throws InterruptedException {
        ErrorReporter errors = new ErrorReporter(route);
        do {
            BrokerConnection remote = null;
            try {
                remote = BrokerConnection.open(route.remote());
                inbound.subscribe(remote);
                return remote;
            } catch (BusException e) {
                errors.report("cannot start yet", e);
                if (remote != null) {
                    remote.close();
                }
            }
        } while (!closing.await(RETRY.toMillis(), TimeUnit.MILLISECONDS));
        return null;
    }
}
