package io.turnout.bus.zmq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Json;
import io.turnout.bus.vip.VipException;
import io.turnout.bus.vip.VipMessage;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** The router's {@code pubsub} subsystem. The router's thread alone uses it. */
final class PubSub {
    private static final String INTERNAL = "internal";
    private static final String ALL = "all";
    private static final byte[] TRUE = {1};
    private static final int FIRST_ARG = 1 + Frames.ARGS;

    record Prefix(String bus, String text) {}

    /** A subscription. VOLTTRON keeps those to this platform and those to all platforms apart. */
    record Interest(Peer peer, String platform, Prefix prefix) {}

    private final Outbox outbox;
    private final Map<Prefix, Set<Interest>> interests = new HashMap<>();

    /** How many prefixes there are of each length: a topic is looked up once for each length. */
    private final NavigableMap<Integer, Integer> lengths = new TreeMap<>();

    private long publications;

    PubSub(Outbox outbox) {
        this.outbox = outbox;
    }

    /**
     * Handles a request, whose frames start with the sender's identity.
     *
     * @throws IllegalArgumentException if it is malformed
     */
    void handle(Peer sender, byte[][] frames) {
        if (frames.length > FIRST_ARG + 2 && Arrays.equals(frames[FIRST_ARG], Frames.PUBLISH)) {
            publish(sender, frames);
            return;
        }
        VipMessage request = Frames.decode(frames, 1, sender.name);
        switch (request.text(0)) {
            case "subscribe" -> {
                JsonNode wanted = request.json(1);
                interestsIn(sender, platformOf(wanted), wanted).forEach(this::add);
                answer(sender, frames, TRUE);
            }
            case "unsubscribe" -> {
                unsubscribe(sender, request.json(1));
                answer(sender, frames, TRUE);
            }
            case "synchronize" -> synchronize(sender, request.json(2).path("subscriptions"));
            case "list" -> outbox.send(sender, request.answer("list_response", list(sender, request.json(1))));
            case Vip.PUBLISH -> throw new IllegalArgumentException("publish takes a topic and a JSON object");
            default -> throw new IllegalArgumentException("pubsub has no such operation");
        }
    }

    void forget(Peer peer) {
        List.copyOf(peer.interests).forEach(this::remove);
    }

    private void publish(Peer sender, byte[][] frames) {
        String topic = Frames.text(frames[FIRST_ARG + 1]);
        Envelope envelope = Envelope.stamp(frames[FIRST_ARG + 2], sender);
        long number = ++publications;
        int count = 0;
        Peer slowest = null;
        for (int length : lengths.keySet()) {
            if (length > topic.length()) {
                break;
            }
            for (Interest interest :
                    interests.getOrDefault(new Prefix(envelope.bus(), topic.substring(0, length)), Set.of())) {
                Peer subscriber = interest.peer();
                if (subscriber.lastPublication != number) {
                    subscriber.lastPublication = number;
                    count += deliver(sender, subscriber, frames, envelope) ? 1 : 0;
                    slowest = outbox.isWorthAwaiting(subscriber) ? subscriber : slowest;
                }
            }
        }
        // VOLTTRON's agents cannot read a binary count with a byte over 127, and do read digits.
        byte[] counted = count < 128 ? new byte[] {(byte) count, 0, 0, 0} : Frames.bytes(Integer.toString(count));
        if (slowest == null) {
            answer(sender, frames, counted);
        } else {
            slowest.deferredAnswers.add(() -> answer(sender, frames, counted));
        }
    }

    private boolean deliver(Peer sender, Peer subscriber, byte[][] frames, Envelope envelope) {
        byte[][] delivery = frames.clone();
        delivery[0] = subscriber.identity;
        delivery[1 + Frames.USER] = sender.identity;
        delivery[FIRST_ARG + 2] = envelope.json();
        FrameSocket.Outcome outcome = outbox.publish(subscriber, delivery);
        if (outcome == FrameSocket.Outcome.FULL) {
            outbox.send(
                    sender, Vip.error(Frames.decode(frames, 1, sender.name), VipException.PEER_FULL, subscriber.name));
        }
        return outcome == FrameSocket.Outcome.SENT;
    }

    private void answer(Peer to, byte[][] request, byte[] result) {
        byte[] id = request[1 + Frames.ID];
        outbox.send(to, new byte[][] {
            to.identity, Frames.EMPTY, Frames.VIP1, to.identity, id, Frames.PUBSUB, Frames.RESPONSE, result
        });
    }

    private void unsubscribe(Peer sender, JsonNode request) {
        JsonNode byPlatform = request.has(INTERNAL) || request.has(ALL)
                ? request
                : Json.object().set(INTERNAL, request);
        for (Map.Entry<String, JsonNode> entry : byPlatform.properties()) {
            String bus = entry.getValue().path("bus").asText();
            List<Interest> ended = entry.getValue().path("prefix").isNull()
                    ? sender.interests.stream()
                            .filter(held -> held.platform().equals(entry.getKey())
                                    && held.prefix().bus().equals(bus))
                            .toList()
                    : interestsIn(sender, entry.getKey(), entry.getValue());
            ended.forEach(this::remove);
        }
    }

    private void synchronize(Peer sender, JsonNode byPlatform) {
        if (!byPlatform.isObject()) {
            throw new IllegalArgumentException("synchronize takes an object with subscriptions");
        }
        forget(sender);
        for (Map.Entry<String, JsonNode> platform : byPlatform.properties()) {
            for (Map.Entry<String, JsonNode> bus : platform.getValue().properties()) {
                for (JsonNode prefix : bus.getValue()) {
                    add(new Interest(sender, platform.getKey(), new Prefix(bus.getKey(), prefix.asText())));
                }
            }
        }
    }

    private ArrayNode list(Peer asker, JsonNode request) {
        String wanted = request.path("prefix").asText("");
        String platform = platformOf(request);
        ArrayNode listing = Json.array();
        interests.forEach((prefix, all) -> {
            boolean member = all.contains(new Interest(asker, platform, prefix));
            if (prefix.bus().equals(request.path("bus").asText(prefix.bus()))
                    && (request.path("reverse").asBoolean()
                            ? wanted.startsWith(prefix.text())
                            : prefix.text().startsWith(wanted))
                    && (member || !request.path("subscribed").asBoolean())
                    && all.stream().anyMatch(interest -> interest.platform().equals(platform))) {
                listing.addArray().add(prefix.bus()).add(prefix.text()).add(member);
            }
        });
        return listing;
    }

    private void add(Interest interest) {
        if (interest.peer().interests.add(interest)) {
            interests
                    .computeIfAbsent(interest.prefix(), prefix -> new LinkedHashSet<>())
                    .add(interest);
            lengths.merge(interest.prefix().text().length(), 1, Integer::sum);
        }
    }

    private void remove(Interest interest) {
        if (interest.peer().interests.remove(interest)) {
            interests.computeIfPresent(
                    interest.prefix(), (prefix, all) -> all.remove(interest) && all.isEmpty() ? null : all);
            lengths.computeIfPresent(
                    interest.prefix().text().length(), (length, count) -> count == 1 ? null : count - 1);
        }
    }

    private static String platformOf(JsonNode request) {
        return request.path("all_platforms").asBoolean() ? ALL : INTERNAL;
    }

    private static List<Interest> interestsIn(Peer peer, String platform, JsonNode request) {
        JsonNode prefixes = request.path("prefix");
        List<JsonNode> all = prefixes.isArray() ? prefixes.valueStream().toList() : List.of(prefixes);
        if (!request.path("bus").isTextual() || !all.stream().allMatch(JsonNode::isTextual)) {
            throw new IllegalArgumentException("a subscription has a bus and a prefix, both text");
        }
        return all.stream()
                .map(prefix -> new Interest(
                        peer, platform, new Prefix(request.path("bus").asText(), prefix.asText())))
                .toList();
    }
}
