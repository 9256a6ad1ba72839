package io.turnout.bus.zmq.internal.router;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.turnout.bus.spi.Json;
import io.turnout.bus.zmq.internal.zmtp.Frames;
import java.io.IOException;
import java.util.Arrays;

/**
 * A publication's JSON as its subscribers get it.
 *
 * @param bus VOLTTRON's namespace for topics
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and a copy would cost every message
record Envelope(String bus, byte[] json) {
    /**
     * Checks a publisher's JSON and names the sender in it. The rest passes byte for byte.
     *
     * @throws IllegalArgumentException if it is not an object with a bus, headers and a message
     */
    static Envelope stamp(byte[] frame, Peer sender) {
        String text = Frames.text(frame);
        String bus = null;
        boolean headers = false;
        boolean message = false;
        boolean claimsSender = false;
        try (JsonParser parser = Json.MAPPER.createParser(text)) {
            boolean object = parser.nextToken() == JsonToken.START_OBJECT;
            for (String field; object && (field = parser.nextFieldName()) != null; parser.skipChildren()) {
                JsonToken value = parser.nextToken();
                switch (field) {
                    case "bus" -> bus = value == JsonToken.VALUE_STRING ? parser.getText() : null;
                    case "headers" -> headers = true;
                    case "message" -> message = true;
                    case "sender" -> claimsSender = true;
                    default -> {}
                }
            }
            if (bus == null || !headers || !message || parser.nextToken() != null) {
                throw new IllegalArgumentException("a publication is one JSON object with bus, headers and message");
            }
        } catch (IOException e) {
            throw new IllegalArgumentException("the publication is not JSON", e);
        }
        if (claimsSender) {
            return new Envelope(bus, Json.bytes(((ObjectNode) Json.read(text)).put("sender", sender.name)));
        }
        int rest = text.indexOf('{') + 1;
        byte[] json = Arrays.copyOf(sender.senderField, sender.senderField.length + frame.length - rest);
        System.arraycopy(frame, rest, json, sender.senderField.length, frame.length - rest);
        return new Envelope(bus, json);
    }
}
