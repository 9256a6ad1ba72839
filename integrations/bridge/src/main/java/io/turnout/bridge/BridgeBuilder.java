package io.turnout.bridge;

import io.turnout.bus.BusSettings;
import io.turnout.bus.Destination;
import io.turnout.bus.Source;
import io.turnout.bus.spi.BrokerBus;
import io.turnout.bus.spi.Bus;
import io.turnout.engine.Engine;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.JournalAccess;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Describes a {@link Bridge}. Patterns are topic patterns, on {@code amq.topic} at both ends unless changed. */
public final class BridgeBuilder {
    private static final Pattern NAME = Pattern.compile("[a-z0-9_-]{1,40}");

    private final BusSettings remote;
    private String name = "bridge";
    private String localExchange = Destination.TOPICS;
    private String remoteExchange = Destination.TOPICS;
    private List<String> outbound = List.of();
    private List<String> inbound = List.of();
    private Map<String, String> queueArguments = Map.of();

    BridgeBuilder(BusSettings remote) {
        if (!(Bus.forScheme(remote.scheme()) instanceof BrokerBus)) {
            throw new IllegalArgumentException(remote + " is not a broker's address");
        }
        this.remote = remote;
    }

    /** Names the bridge, which resumes where the last of that name stopped. Each of one journal needs its own. */
    public BridgeBuilder name(String bridgeName) {
        if (!NAME.matcher(bridgeName).matches()) {
            throw new IllegalArgumentException(
                    "a bridge's name is 1 to 40 of a-z, 0-9, - and _, not '" + bridgeName + "'");
        }
        name = bridgeName;
        return this;
    }

    /** Chooses the engine's events that go to the broker. The journal must record them. */
    public BridgeBuilder outbound(String... patterns) {
        outbound = List.of(patterns);
        return this;
    }

    /** Chooses the broker's messages that come to the engine. Each pattern gets a durable queue there. */
    public BridgeBuilder inbound(String... patterns) {
        inbound = List.of(patterns);
        return this;
    }

    /** Sets the topic exchange of the engine's default virtual host that the bridge reads and publishes to. */
    public BridgeBuilder localExchange(String exchange) {
        localExchange = requireNamed(exchange);
        return this;
    }

    /** Sets the topic exchange on the broker, which must exist. */
    public BridgeBuilder remoteExchange(String exchange) {
        remoteExchange = requireNamed(exchange);
        return this;
    }

    /**
     * Sets the {@code x-queue-type} of the inbound queues: {@code quorum} lets them outlive a RabbitMQ node, and declares
     * them with no delivery limit.
     */
    public BridgeBuilder queueType(String type) {
        queueArguments = type.equals("quorum")
                ? Map.of("x-queue-type", type, Source.DELIVERY_LIMIT, Source.NO_LIMIT)
                : Map.of("x-queue-type", type);
        return this;
    }

    /**
     * Checks, as {@link #start} does, that the bridge has patterns and that a journal would record them.
     *
     * @param recorded the journal's patterns, or none if it records everything
     * @throws IllegalStateException if not
     */
    public void check(List<String> recorded) {
        List<String> carried =
                Stream.concat(outbound.stream(), inbound.stream()).distinct().toList();
        if (carried.isEmpty()) {
            throw new IllegalStateException("the bridge " + name + " needs outbound or inbound patterns");
        }
        List<String> missing =
                carried.stream().filter(pattern -> !recorded.contains(pattern)).toList();
        if (!recorded.isEmpty() && !recorded.contains("#") && !missing.isEmpty()) {
            throw new IllegalStateException("the bridge " + name + " carries only what is journalled, so add " + missing
                    + " to the journal's recorded patterns, " + recorded);
        }
    }

    /** Has the journal keep what is published from now on for this bridge, as {@link #start} does for a new one. */
    public void register(Journal journal) {
        if (!outbound.isEmpty()) {
            Outbound.cursor(name, Identity.of(name, journal), journal);
        }
    }

    /** Starts the bridge, which connects in the background, keeps trying, and closes with the engine or the journal. */
    public Bridge start(Engine engine, Journal journal) {
        EngineAccess access = EngineAccess.of(engine);
        check(JournalAccess.of(journal).recordedPatterns());
        Route route = new Route(name, remote, localExchange, remoteExchange, outbound, inbound, queueArguments);
        Bridge bridge = new Bridge(route, engine, journal);
        access.closeWithEngine(bridge);
        JournalAccess.of(journal).closeWithJournal(bridge::close);
        return bridge;
    }

    private static String requireNamed(String exchange) {
        if (exchange.isEmpty()) {
            throw new IllegalArgumentException("a bridge links topic exchanges, and not the nameless one");
        }
        return exchange;
    }
}
