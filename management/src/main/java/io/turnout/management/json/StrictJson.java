package io.turnout.management.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.turnout.engine.properties.FieldTable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Standard JSON from untrusted clients: bounded in size and depth, with no duplicate fields. */
public final class StrictJson {
    /** Bounds the tree that a document of empty values would make. */
    private static final long MOST_TOKENS = 4_000_000;

    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxTokenCount(MOST_TOKENS)
                            .maxNestingDepth(FieldTable.MAX_DEPTH)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .addModule(new SimpleModule().addSerializer(Instant.class, new Seconds()))
            .build();

    private StrictJson() {}

    /**
     * Reads an object. No bytes at all are an empty one.
     *
     * @throws IllegalArgumentException with the place of the fault, but none of the text, which may be a password
     */
    public static Fields read(byte[] document) {
        try {
            JsonNode root = MAPPER.readTree(document);
            return new Fields("", root.isMissingNode() ? MAPPER.createObjectNode() : root);
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String problem = e.getOriginalMessage();
            throw new IllegalArgumentException(
                    at == null
                            ? "the JSON is too large or too deep"
                            : "not valid JSON at line " + at.getLineNr() + ", column " + at.getColumnNr()
                                    + (problem.startsWith("Duplicate field") ? ": " + problem : ""));
        } catch (IOException e) {
            throw new IllegalArgumentException("not valid JSON: the text is not Unicode", e);
        }
    }

    /** Writes maps, lists, records and the values of field tables. */
    public static byte[] write(Object value) {
        return write(MAPPER.writer(), value);
    }

    /** As {@link #write}, for people to read. */
    public static byte[] writeIndented(Object value) {
        return write(MAPPER.writerWithDefaultPrettyPrinter(), value);
    }

    static JsonGenerator generator(OutputStream out) throws IOException {
        return MAPPER.createGenerator(out);
    }

    static String writeSorted(JsonNode node) {
        return new String(
                write(MAPPER.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED), node), StandardCharsets.UTF_8);
    }

    static @Nullable Object toPlain(JsonNode node) {
        return MAPPER.convertValue(node, Object.class);
    }

    private static byte[] write(ObjectWriter writer, Object value) {
        try {
            return writer.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** AMQP's timestamps, as RabbitMQ shows them. */
    private static final class Seconds extends JsonSerializer<Instant> {
        @Override
        public void serialize(Instant time, JsonGenerator json, SerializerProvider unused) throws IOException {
            json.writeNumber(time.getEpochSecond());
        }
    }
}
