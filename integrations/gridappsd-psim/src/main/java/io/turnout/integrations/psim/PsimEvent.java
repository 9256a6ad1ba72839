package io.turnout.integrations.psim;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.turnout.bus.spi.Json;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * An event from a PSIM core, or a command to one.
 *
 * @param type the kind of source, such as {@code CAM}
 * @param id which source of that kind, which may be empty
 * @param action what happened or is to happen, such as {@code RUN}
 */
public record PsimEvent(String type, String id, String action, Map<String, String> params) {
    public PsimEvent {
        if (type.isEmpty() || action.isEmpty()) {
            throw new IllegalArgumentException("a PSIM event needs a type and an action");
        }
        params = Collections.unmodifiableMap(new LinkedHashMap<>(params));
    }

    public static PsimEvent of(String type, String id, String action) {
        return new PsimEvent(type, id, action, Map.of());
    }

    /**
     * Reads a body as JSON, or else as {@code TYPE|ID|EVENT}. It takes no content type, since senders mislabel that.
     *
     * @throws IllegalArgumentException if it is neither, or could be read in more than one way
     */
    public static PsimEvent parse(byte[] body) {
        String text;
        try {
            text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(body))
                    .toString()
                    .replaceFirst("^\uFEFF", "")
                    .strip();
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("the PSIM event is not UTF-8", e);
        }
        JsonNode json;
        try {
            json = Json.read(text);
        } catch (IllegalArgumentException notJson) {
            return fromText(text);
        }
        return fromJson(json);
    }

    private static PsimEvent fromText(String text) {
        String[] fields = text.split("\\|", -1);
        if (fields.length != 3) {
            throw new IllegalArgumentException("a PSIM event is JSON or TYPE|ID|EVENT, but this is no JSON and has "
                    + (fields.length - 1) + " bars; an id that holds one needs JSON");
        }
        return of(fields[0], fields[1], fields[2]);
    }

    private static PsimEvent fromJson(JsonNode json) {
        JsonNode id = json.path("Id");
        JsonNode given = json.path("Params");
        // A fraction would be misread: 1.10 and 1.1 are different ids.
        if (!json.path("Type").isTextual()
                || !json.path("Action").isTextual()
                || !(id.isTextual() || id.isIntegralNumber())) {
            throw new IllegalArgumentException("a PSIM event in JSON has a Type, an Id and an Action, each a string");
        }
        if (!given.isObject() && !given.isMissingNode() && !given.isNull()) {
            throw new IllegalArgumentException("a PSIM event's Params must be an object");
        }
        Map<String, String> params = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> param : given.properties()) {
            JsonNode value = param.getValue();
            params.put(param.getKey(), value.isTextual() ? value.textValue() : value.toString());
        }
        return new PsimEvent(
                json.path("Type").asText(), id.asText(), json.path("Action").asText(), params);
    }
}
