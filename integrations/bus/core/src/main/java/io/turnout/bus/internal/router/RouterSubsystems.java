package io.turnout.bus.internal.router;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Json;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.VipException;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipReplies;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The peer list of a router, and the questions that every router answers. One thread at a time uses it. */
public final class RouterSubsystems {
    /** The release of VOLTTRON whose wire formats these are. */
    private static final String PLATFORM_VERSION = "9.0.4";

    private final Set<String> peers = new LinkedHashSet<>();
    private final Map<String, Object> facts = new HashMap<>();
    private final Consumer<VipMessage> out;
    private final boolean onBroker;

    /** Sends its answers through {@code out}, which must not call back. */
    public RouterSubsystems(PlatformConfig config, List<String> addresses, boolean onBroker, Consumer<VipMessage> out) {
        this.out = out;
        this.onBroker = onBroker;
        facts.put("addresses", addresses);
        facts.put("local_address", addresses.get(0));
        facts.put("instance-name", config.instance());
        facts.put("message-bus", config.bus());
        facts.put("platform-version", PLATFORM_VERSION);
    }

    /** Adds an answer to {@code query}. */
    public void addFact(String name, String value) {
        facts.put(name, value);
    }

    boolean knows(String peer) {
        return peers.contains(peer);
    }

    public void add(String peer) {
        if (!knows(peer)) {
            announce("add", peer);
            peers.add(peer);
        }
    }

    public void drop(String peer) {
        if (peers.remove(peer)) {
            announce("drop", peer);
        }
    }

    /** Answers a message to the router. */
    public void answer(VipMessage message) {
        switch (message.subsystem()) {
            case Vip.HELLO -> out.accept(VipReplies.welcome(message, Vip.ROUTER));
            case Vip.PING -> {
                if (!message.text(0).equals("pong")) {
                    out.accept(VipReplies.pong(message));
                }
            }
            case Vip.PEERLIST -> out.accept(peerList(message));
            case Vip.QUERY -> out.accept(message.answer("", facts.get(message.text(0))));
            case Vip.AGENT_STOP -> drop(message.peer()); // whatever it names, an agent can stop only itself
            case Vip.ERROR -> {} // an answer could start an endless exchange of errors
            case Vip.MALFORMED -> out.accept(VipReplies.error(message, VipException.MALFORMED, ""));
            default -> out.accept(VipReplies.error(message, VipException.UNKNOWN_SUBSYSTEM, ""));
        }
    }

    private VipMessage peerList(VipMessage request) {
        String operation = request.text(0);
        if (operation.equals("list")) {
            return request.answer(
                    Stream.concat(Stream.of("listing"), peers.stream()).toArray());
        }
        if (operation.equals("list_with_messagebus") && onBroker) {
            ObjectNode buses = Json.object();
            peers.forEach(peer -> buses.put(peer, "rmq"));
            return request.answer("listing_with_messagebus", Json.write(buses));
        }
        return request.answer("error", operation.isEmpty() ? "missing operation" : "unknown operation");
    }

    private void announce(String change, String subject) {
        for (String peer : peers) {
            out.accept(
                    onBroker
                            ? VipMessage.of(peer, "", Vip.PEERLIST, change, subject, "rmq")
                            : VipMessage.of(peer, "", Vip.PEERLIST, change, subject));
        }
    }
}
