package io.turnout.bus.zmq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Json;
import io.turnout.bus.vip.VipException;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.zmq.Interests.Interest;
import io.turnout.bus.zmq.Interests.Prefix;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The router's {@code pubsub} subsystem. The router's thread alone uses it. */
final class PubSub {
    private static final String INTERNAL = "internal";
    private static final String ALL = "all";
    private static final byte[] TRUE = {1};
    private static final int TOPIC = Frames.ARGS + 1;
    private static final int ENVELOPE = Frames.ARGS + 2;

    private final Interests interests = new Interests();

    /**
     * Handles a request.
     *
     * @throws IllegalArgumentException if it is malformed
     */
    void handle(Peer sender, byte[][] frames) {
        if (frames.length > ENVELOPE && Arrays.equals(frames[Frames.ARGS], Frames.PUBLISH)) {
            publish(sender, frames);
            return;
        }
        VipMessage request = Frames.decode(frames, sender.name);
        switch (request.text(0)) {
            case "subscribe" -> {
                JsonNode wanted = request.json(1);
                interestsIn(sender, platformOf(wanted), wanted).forEach(interests::add);
                answer(sender, frames[Frames.ID], TRUE);
            }
            case "unsubscribe" -> {
                unsubscribe(sender, request.json(1));
                answer(sender, frames[Frames.ID], TRUE);
            }
            case "synchronize" -> synchronize(sender, request.json(2).path("subscriptions"));
            case "list" -> sender.tell(request.answer("list_response", list(sender, request.json(1))));
            case Vip.PUBLISH -> throw new IllegalArgumentException("publish takes a topic and a JSON object");
            default -> throw new IllegalArgumentException("pubsub has no such operation");
        }
    }

    void forget(Peer peer) {
        List.copyOf(peer.interests).forEach(interests::remove);
    }

    private void publish(Peer sender, byte[][] frames) {
        Envelope envelope = Envelope.stamp(frames[ENVELOPE], sender);
        frames[Frames.USER] = sender.identity;
        frames[ENVELOPE] = envelope.json();
        int count = 0;
        Outbox slowest = null;
        for (Peer subscriber : interests.subscribersOf(envelope.bus(), Frames.text(frames[TOPIC]))) {
            if (subscriber.outbox.publish(frames)) {
                count++;
            } else {
                sender.tell(Vip.error(Frames.decode(frames, sender.name), VipException.PEER_FULL, subscriber.name));
            }
            slowest = subscriber.outbox.isWorthAwaiting() ? subscriber.outbox : slowest;
        }
        // VOLTTRON's agents cannot read a binary count with a byte over 127, and do read digits.
        byte[] counted = count < 128 ? new byte[] {(byte) count, 0, 0, 0} : Frames.bytes(Integer.toString(count));
        byte[] id = frames[Frames.ID];
        if (slowest == null) {
            answer(sender, id, counted);
        } else {
            slowest.defer(() -> answer(sender, id, counted));
        }
    }

    private static void answer(Peer to, byte[] id, byte[] result) {
        to.outbox.send(
                new byte[][] {Frames.EMPTY, Frames.VIP1, to.identity, id, Frames.PUBSUB, Frames.RESPONSE, result});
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
            ended.forEach(interests::remove);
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
                    interests.add(new Interest(sender, platform.getKey(), new Prefix(bus.getKey(), prefix.asText())));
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
