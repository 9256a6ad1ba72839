package io.turnout.bus.vip;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.BusTimeoutException;
import io.turnout.bus.Handler;
import io.turnout.bus.Subscription;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Json;
import io.turnout.bus.spi.Threads;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An application on a VOLTTRON platform. Its code is the same on every bus. Safe for any thread, and any method may be
 * called from a handler or an exported method.
 *
 * <pre>{@code
 * try (Agent agent = Agent.connect(PlatformConfig.read().agent("thermostat"))) {
 *     agent.export("setpoint", call -> 21.5);
 *     agent.subscribe("devices/", reading -> agent.publish("alerts/seen", reading.topic()));
 *     JsonNode sum = agent.call("calculator", "add", 2, 3);
 * }
 * }</pre>
 *
 * <p>A message, an argument or a result is anything that Jackson can write as JSON. A method that waits for an answer
 * throws {@link VipException} if it is an error, and {@link BusTimeoutException} if it is late.
 */
public final class Agent implements AutoCloseable {
    private final AgentSettings settings;
    private final VipConnection connection;
    private final Requests requests;
    private final RpcServer rpc;
    private final AgentInbox inbox;
    private final Future<?> heartbeat;

    private Agent(AgentSettings settings, VipConnection connection) {
        this.settings = settings;
        this.connection = connection;
        requests = new Requests(connection);
        rpc = new RpcServer(connection);
        inbox = new AgentInbox(settings.identity(), connection, requests, rpc);
        // A broker's router learns of an agent only by hearing from it, and may have restarted.
        heartbeat = Threads.every(Vip.HEARTBEAT, () -> tellRouter(Vip.PING, "ping"));
    }

    /**
     * Joins a platform, and returns once its router has answered.
     *
     * @throws BusException if the bus or the router is not there, or refuses this agent
     */
    public static Agent connect(AgentSettings settings) {
        if (settings.identity().equals(Vip.ROUTER)) {
            throw new IllegalArgumentException("the identity 'router' is the router's");
        }
        Agent agent = new Agent(settings, VipConnection.open(settings));
        try {
            agent.connection.subscribe(VipSource.INBOX, agent.inbox);
            agent.requests.ask("", Vip.HELLO, "hello");
        } catch (RuntimeException e) {
            agent.close();
            throw e;
        }
        agent.connection.onReconnect(() -> agent.tellRouter(Vip.HELLO, "hello"));
        return agent;
    }

    public String identity() {
        return settings.identity();
    }

    public String instance() {
        return settings.instance();
    }

    /** Subscribes to the topics that start with these characters: {@code dev} matches {@code devices/x}. */
    public Subscription subscribe(String prefix, Handler<Publication> handler) {
        return connection.subscribe(
                VipSource.publications(prefix), delivery -> handler.onMessage(Publication.from(delivery)));
    }

    public void publish(String topic, @Nullable Object message) {
        publish(topic, Map.of(), message);
    }

    /** Publishes without waiting for an answer. The error handler hears if the router cannot deliver it. */
    public void publish(String topic, Map<String, ?> headers, @Nullable Object message) {
        ObjectNode envelope = Json.object().put("bus", "");
        ObjectNode allHeaders = envelope.putObject("headers");
        allHeaders.put("min_compatible_version", "3.0").put("max_compatible_version", "");
        headers.forEach((name, value) -> allHeaders.set(name, Json.tree(value)));
        envelope.set("message", Json.tree(message));
        connection.send(VipMessage.of("", "", Vip.PUBSUB, Vip.PUBLISH, topic, envelope));
    }

    /** Lets other agents call a method by this name. */
    public void export(String name, RpcMethod method) {
        rpc.export(name, method);
    }

    /** Calls a peer's method with positional arguments, and waits for its result. */
    public JsonNode call(String peer, String method, @Nullable Object... args) {
        return callWith(
                peer, method, Json.tree(Arrays.asList(args)), settings.bus().timeout());
    }

    /** Calls a peer's method with a list of positional arguments or a map of named ones, and a timeout of its own. */
    public JsonNode callWith(String peer, String method, Object params, Duration timeout) {
        String id = requests.nextId();
        ObjectNode request = Json.object().put("jsonrpc", "2.0").put("id", id).put("method", method);
        request.set("params", Json.tree(params));
        VipMessage message = VipMessage.of(Vip.requireIdentity(peer), id, Vip.RPC, Json.write(request));
        JsonNode response = requests.ask(message, timeout).json(0);
        JsonNode error = response.path("error");
        if (error.isObject()) {
            String detail = error.path("data")
                    .path("detail")
                    .asText(error.path("message").asText());
            throw new VipException(error.path("code").asInt(), peer + "." + method + ": " + detail);
        }
        return response.path("result");
    }

    /** Calls the method of a peer on any instance that {@link Proxy proxies} link to this one. */
    public JsonNode callOn(String instance, String peer, String method, @Nullable Object... args) {
        return Proxy.relay(this, instance, peer, method, Json.tree(Arrays.asList(args)), Set.of());
    }

    /** Lists the identities of the platform's agents, this one included. */
    public Set<String> peers() {
        VipMessage listing = requests.ask("", Vip.PEERLIST, "list");
        return IntStream.range(1, listing.args().size())
                .mapToObj(listing::text)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Adds a listener that hears a peer's identity and whether it joined or left. It must not wait for answers. */
    public void onPeerChange(BiConsumer<String, Boolean> listener) {
        inbox.onPeerChange(listener);
    }

    /** Returns the time of a round trip to a peer, or to the router if the identity is empty. */
    public Duration ping(String peer) {
        long start = System.nanoTime();
        requests.ask(peer.isEmpty() ? peer : Vip.requireIdentity(peer), Vip.PING, "ping");
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /** Asks the router for a setting, such as {@code message-bus}. A list comes as JSON, and an unknown one empty. */
    public String query(String name) {
        return requests.ask("", Vip.QUERY, name).text(1);
    }

    public boolean isConnected() {
        return connection.isConnected();
    }

    /** Leaves the platform. */
    @Override
    public void close() {
        heartbeat.cancel(false);
        requests.failAll(new BusException("the agent " + identity() + " is closed"));
        rpc.close();
        connection.close();
    }

    void onReconnect(Runnable action) {
        connection.onReconnect(action);
    }

    BusSettings busSettings() {
        return settings.bus();
    }

    private void tellRouter(String subsystem, String argument) {
        try {
            if (connection.isConnected()) {
                connection.send(VipMessage.of("", "", subsystem, argument));
            }
        } catch (BusException e) {
            settings.bus().report(e);
        }
    }
}
