package io.turnout.engine;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Routes events from publishers to subscribers, in one order and without garbage. Safe for any thread. Engines share
 * nothing with each other.
 *
 * <pre>{@code
 * try (Engine engine = Engine.start()) {
 *     engine.subscribe("flight.SFO.#", event -> System.out.println(event.key()));
 *     engine.publisher().publish("flight.SFO.JFK.late", body);
 * }
 * }</pre>
 */
public interface Engine extends AutoCloseable {
    /** The exchange that is meant where none is named. */
    String DEFAULT_EXCHANGE = "amq.topic";

    /** Starts an engine with the default options. */
    static Engine start() {
        return builder().start();
    }

    static EngineBuilder builder() {
        return new EngineBuilder();
    }

    /**
     * Subscribes to {@code amq.topic} on a shared lane. Every event published after this returns is seen.
     *
     * @param pattern dot-separated words, in which {@code *} is any one word and {@code #} is zero or more
     */
    default Subscription subscribe(String pattern, EventHandler handler) {
        return subscription(pattern).start(handler);
    }

    /** Describes a subscription that gets each event once, however many of the patterns match it. */
    SubscriptionBuilder subscription(String... patterns);

    /** Returns a publisher to {@code amq.topic}. */
    default Publisher publisher() {
        return publisher(exchange(DEFAULT_EXCHANGE));
    }

    Publisher publisher(Exchange exchange);

    /** Returns a requester to {@code amq.topic}. */
    default Requester requester() {
        return requester(exchange(DEFAULT_EXCHANGE));
    }

    Requester requester(Exchange exchange);

    /** Lists the bindings that an event published to {@code amq.topic} with this key would follow. */
    default List<Binding> explain(String key) {
        return exchange(DEFAULT_EXCHANGE).explain(key);
    }

    /** As {@link VirtualHost#exchange}, in the default virtual host. */
    default Exchange exchange(String name) {
        return virtualHost(VirtualHost.DEFAULT).exchange(name);
    }

    /** As {@link VirtualHost#declareExchange}, in the default virtual host. */
    default Exchange declareExchange(String name, ExchangeType type) {
        return virtualHost(VirtualHost.DEFAULT).declareExchange(name, type);
    }

    /** Returns the virtual host of this name, which is created if there is none. */
    VirtualHost virtualHost(String name);

    @Nullable
    VirtualHost findVirtualHost(String name);

    List<VirtualHost> virtualHosts();
    /**
     * Has the listener told of each event published in this process that a server's queue refuses, as one that is full
     * under {@code reject-publish} does. It is told before the journal reports that event as synced.
     */
    Registration onRefusal(RefusalListener listener);

    /**
     * Returns when all that was published before this call, and all that handlers published in turn, has been handled.
     * Other threads may go on publishing meanwhile. It does not wait for a poller or flow to take its events, which by
     * then wait in its ring as far as they fit.
     *
     * @throws IllegalStateException if called from a handler or interrupted, or if closing has given up on some events
     */
    void drain();

    /**
     * Refuses new events, delivers all that were published and all that handlers publish in turn, closes what is
     * attached, and ends the engine's threads. Called from a handler, or under a lock that a handler needs, it starts
     * this and returns. Handlers that publish in turn for more than 64 generations and five seconds are then refused.
     */
    @Override
    void close();

    /**
     * As {@link #close()}, but gives up on delivery when the time is up, and interrupts handlers that are still running.
     *
     * @return whether everything was delivered
     */
    boolean close(Duration deadline);
}
