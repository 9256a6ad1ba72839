package io.turnout.bus.vip;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.turnout.bus.spi.Json;

/**
 * What a subscriber receives.
 *
 * @param sender the publisher's identity
 * @param headers a JSON object
 */
public record Publication(String sender, String topic, JsonNode headers, JsonNode message) {
    static Publication from(VipMessage delivery) {
        JsonNode envelope = delivery.json(2);
        // A broker vouches for the peer, and a ZeroMQ router for the envelope.
        String sender = delivery.peer().isEmpty() ? envelope.path("sender").asText() : delivery.peer();
        JsonNode headers = envelope.path("headers");
        return new Publication(
                sender,
                delivery.text(1),
                headers.isObject() ? headers : Json.object(),
                requireNonNullElse(envelope.get("message"), NullNode.getInstance()));
    }
}
