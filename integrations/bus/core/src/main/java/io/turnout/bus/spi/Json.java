package io.turnout.bus.spi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.turnout.bus.BusException;
import io.turnout.bus.internal.TextFiles;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** JSON as Python writes it: in ASCII, and with a bare {@code NaN}. */
public final class Json {
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
            .disable(StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static ArrayNode array() {
        return MAPPER.createArrayNode();
    }

    public static JsonNode tree(@Nullable Object value) {
        if (value instanceof JsonNode node) {
            return node;
        }
        return value instanceof String text ? TextNode.valueOf(text) : MAPPER.valueToTree(value);
    }

    /** Parses one value, or throws {@link IllegalArgumentException}. */
    public static JsonNode read(String text) {
        try {
            return MAPPER.readValue(text, JsonNode.class);
        } catch (JsonProcessingException e) {
            String line =
                    e.getLocation() == null ? "" : " on line " + e.getLocation().getLineNr();
            throw new IllegalArgumentException("bad JSON" + line + ": " + e.getOriginalMessage(), e);
        }
    }

    /** Parses a file, or throws a {@link BusException} that names it. */
    public static JsonNode read(Path file) {
        try {
            return read(TextFiles.read(file));
        } catch (IllegalArgumentException e) {
            throw Failures.of(file.toString(), e);
        }
    }

    public static String write(@Nullable Object value) {
        return new String(bytes(value), ISO_8859_1);
    }

    public static byte[] bytes(@Nullable Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("cannot write JSON: " + e.getOriginalMessage(), e);
        }
    }
}
