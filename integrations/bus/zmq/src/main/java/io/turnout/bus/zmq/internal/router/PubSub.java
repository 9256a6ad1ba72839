package io.turnout.bus.zmq.internal.router;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Json;
import io.turnout.bus.vip.VipException;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipReplies;
import io.turnout.bus.zmq.internal.router.PrefixSubscriptions.Prefix;
import io.turnout.bus.zmq.internal.router.PrefixSubscriptions.PrefixSubscription;
import io.turnout.bus.zmq.internal.zmtp.Frames;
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

    private final PrefixSubscriptions subscriptions = new PrefixSubscriptions();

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
                interestsIn(sender, platformOf(wanted), wanted).forEach(subscriptions::add);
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
        List.copyOf(peer.subscriptions).forEach(subscriptions::remove);
    }

    private void publish(Peer sender, byte[][] frames) {
        Envelope envelope = Envelope.stamp(frames[ENVELOPE], sender);
        frames[Frames.USER] = sender.identity;
        frames[ENVELOPE] = envelope.json();
        int count = 0;
        PeerQueue slowest = null;
        for (Peer subscriber : subscriptions.subscribersOf(envelope.bus(), Frames.text(frames[TOPIC]))) {
            if (subscriber.sendQueue.publish(frames)) {
                count++;
            } else {
                sender.tell(
                        VipReplies.error(Frames.decode(frames, sender.name), VipException.PEER_FULL, subscriber.name));
            }
            slowest = subscriber.sendQueue.isWorthAwaiting() ? subscriber.sendQueue : slowest;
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
        to.sendQueue.send(
                new byte[][] {Frames.EMPTY, Frames.VIP1, to.identity, id, Frames.PUBSUB, Frames.RESPONSE, result});
    }

    private void unsubscribe(Peer sender, JsonNode request) {
        JsonNode byPlatform = request.has(INTERNAL) || request.has(ALL)
                ? request
                : Json.object().set(INTERNAL, request);
        for (Map.Entry<String, JsonNode> entry : byPlatform.properties()) {
            String bus = entry.getValue().path("bus").asText();
            List<PrefixSubscription> ended = entry.getValue().path("prefix").isNull()
                    ? sender.subscriptions.stream()
                            .filter(held -> held.platform().equals(entry.getKey())
                                    && held.prefix().bus().equals(bus))
                            .toList()
                    : interestsIn(sender, entry.getKey(), entry.getValue());
            ended.forEach(subscriptions::remove);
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
                    subscriptions.add(new PrefixSubscription(
                            sender, platform.getKey(), new Prefix(bus.getKey(), prefix.asText())));
                }
            }
        }
    }

    private ArrayNode list(Peer asker, JsonNode request) {
        String wanted = request.path("prefix").asText("");
        String platform = platformOf(request);
        ArrayNode listing = Json.array();
        subscriptions.forEach((prefix, all) -> {
            boolean member = all.contains(new PrefixSubscription(asker, platform, prefix));
            if (prefix.bus().equals(request.path("bus").asText(prefix.bus()))
                    && (request.path("reverse").asBoolean()
                            ? wanted.startsWith(prefix.text())
                            : prefix.text().startsWith(wanted))
                    && (member || !request.path("subscribed").asBoolean())
                    && all.stream()
                            .anyMatch(subscription -> subscription.platform().equals(platform))) {
                listing.addArray().add(prefix.bus()).add(prefix.text()).add(member);
            }
        });
        return listing;
    }

    private static String platformOf(JsonNode request) {
        return request.path("all_platforms").asBoolean() ? ALL : INTERNAL;
    }

    private static List<PrefixSubscription> interestsIn(Peer peer, String platform, JsonNode request) {
        JsonNode prefixes = request.path("prefix");
        List<JsonNode> all = prefixes.isArray() ? prefixes.valueStream().toList() : List.of(prefixes);
        if (!request.path("bus").isTextual() || !all.stream().allMatch(JsonNode::isTextual)) {
            throw new IllegalArgumentException("a subscription has a bus and a prefix, both text");
        }
        return all.stream()
                .map(prefix -> new PrefixSubscription(
                        peer, platform, new Prefix(request.path("bus").asText(), prefix.asText())))
                .toList();
    }
}
