package io.turnout.bus.vip;

import com.fasterxml.jackson.databind.JsonNode;
import io.turnout.bus.spi.Json;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Links two instances, on the same bus or different ones. It joins each as an agent named {@code proxy.} and the
 * other's name, and carries publications and calls both ways.
 *
 * <pre>{@code
 * Proxy proxy = Proxy.start(campus.agent("proxy.plant"), plant.agent("proxy.campus"));
 * }</pre>
 *
 * <p>A publication lists the instances that it has been to, and their neighbours, which get it directly. No proxy
 * further on takes it to those, so none goes round a loop, and none arrives twice where the instances form a tree or
 * are all linked to each other.
 */
public final class Proxy implements AutoCloseable {
    /** The header that names the instance on which a forwarded publication was first published. */
    public static final String ORIGIN_INSTANCE = "origin-instance";
    /** The header that names the agent that first published it. */
    public static final String ORIGIN_SENDER = "origin-sender";

    private static final String REACHED = "reached-instances";
    private static final String IDENTITY_PREFIX = "proxy.";
    private static final String FORWARD = "forward";

    private final Agent local;
    private final Agent remote;

    private Proxy(Agent local, Agent remote) {
        this.local = local;
        this.remote = remote;
    }

    /** Links two instances, for all topics. */
    public static Proxy start(AgentSettings local, AgentSettings remote) {
        return start(local, remote, List.of(""));
    }

    /** Links two instances, for the topics with these prefixes. Proxies that form a loop need the same prefixes. */
    public static Proxy start(AgentSettings local, AgentSettings remote, List<String> prefixes) {
        requireNamedAfter(local, remote);
        requireNamedAfter(remote, local);
        Agent here = Agent.connect(local);
        Proxy proxy;
        try {
            proxy = new Proxy(here, Agent.connect(remote));
        } catch (RuntimeException e) {
            here.close();
            throw e;
        }
        try {
            carry(proxy.local, proxy.remote, prefixes);
            carry(proxy.remote, proxy.local, prefixes);
        } catch (RuntimeException e) {
            proxy.close();
            throw e;
        }
        return proxy;
    }

    /** Returns the identity of the proxy that leads to an instance. */
    public static String identityFor(String instance) {
        return IDENTITY_PREFIX + instance;
    }

    @Override
    public void close() {
        local.close();
        remote.close();
    }

    /** Calls a method on an instance, searching depth first through the proxies to those not yet visited. */
    static JsonNode relay(
            Agent from, String instance, String peer, String method, JsonNode params, Set<String> visited) {
        Duration timeout = from.busSettings().timeout();
        if (instance.equals(from.instance())) {
            return from.callWith(peer, method, params, timeout);
        }
        Set<String> path = new TreeSet<>(visited);
        path.add(from.instance());
        Set<String> neighbours = neighbours(from.peers());
        neighbours.removeAll(path);
        for (String next : neighbours.contains(instance) ? Set.of(instance) : neighbours) {
            try {
                return from.callWith(
                        identityFor(next), FORWARD, List.of(instance, peer, method, params, path), timeout);
            } catch (VipException e) {
                if (e.code() != VipException.UNKNOWN_INSTANCE) {
                    throw e;
                }
                path.add(next);
            }
        }
        throw new VipException(VipException.UNKNOWN_INSTANCE, "no proxy leads to the instance '" + instance + "'");
    }

    private static void carry(Agent from, Agent to, List<String> prefixes) {
        from.export(FORWARD, call -> forward(call, from, to));
        Set<String> neighbours = ConcurrentHashMap.newKeySet();
        from.onPeerChange((peer, joined) -> {
            if (joined) {
                neighbours.addAll(neighbours(Set.of(peer)));
            } else {
                neighbours.removeAll(neighbours(Set.of(peer)));
            }
        });
        neighbours.addAll(neighbours(from.peers()));
        from.onReconnect(
                () -> { // announcements were missed meanwhile
                    neighbours.clear();
                    neighbours.addAll(neighbours(from.peers()));
                });
        for (String prefix : new TreeSet<>(prefixes)) {
            if (prefixes.stream().noneMatch(other -> !other.equals(prefix) && prefix.startsWith(other))) {
                from.subscribe(prefix, publication -> republish(publication, from, neighbours, to));
            }
        }
    }

    private static JsonNode forward(Call call, Agent from, Agent to) throws RpcServer.Relayed {
        Set<String> visited = texts(call.args().path(4));
        visited.add(from.instance());
        JsonNode params = call.args().has(3) ? call.arg(3) : Json.array();
        try {
            return relay(
                    to, call.arg(0).asText(), call.arg(1).asText(), call.arg(2).asText(), params, visited);
        } catch (VipException e) {
            throw new RpcServer.Relayed(e);
        }
    }

    private static void republish(Publication publication, Agent from, Set<String> neighbours, Agent to) {
        // An agent may copy the headers of what it received into a publication of its own.
        boolean forwarded = publication.sender().startsWith(IDENTITY_PREFIX);
        Set<String> reached = forwarded ? texts(publication.headers().path(REACHED)) : new TreeSet<>();
        if (reached.contains(to.instance())) {
            return;
        }
        reached.add(from.instance());
        reached.add(to.instance());
        reached.addAll(neighbours);
        Map<String, Object> headers = new LinkedHashMap<>();
        publication.headers().properties().forEach(header -> headers.put(header.getKey(), header.getValue()));
        if (!forwarded) {
            headers.put(ORIGIN_INSTANCE, from.instance());
            headers.put(ORIGIN_SENDER, publication.sender());
        }
        headers.put(REACHED, reached);
        to.publish(publication.topic(), headers, publication.message());
    }

    private static Set<String> neighbours(Set<String> peers) {
        return peers.stream()
                .filter(peer -> peer.startsWith(IDENTITY_PREFIX))
                .map(peer -> peer.substring(IDENTITY_PREFIX.length()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static Set<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).collect(Collectors.toCollection(TreeSet::new));
    }

    private static void requireNamedAfter(AgentSettings side, AgentSettings other) {
        if (side.instance().equals(other.instance())) {
            throw new IllegalArgumentException("both instances are named " + side.instance());
        }
        if (!side.identity().equals(identityFor(other.instance()))) {
            throw new IllegalArgumentException("on " + side.instance() + " this proxy's identity must be "
                    + identityFor(other.instance()) + ", not " + side.identity());
        }
    }
}
