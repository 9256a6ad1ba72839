package io.turnout.management.jsonl;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.turnout.engine.Engine;
import io.turnout.engine.Slice;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import io.turnout.engine.spi.bytes.Utf8;
import java.io.IOException;
import java.nio.CharBuffer;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Turns one JSON object into an event, or throws {@link IllegalArgumentException} with what is wrong. */
final class LineParser {
    private final JsonParser json;
    private final PropertiesReader propertiesReader;
    private final PropertiesBuilder properties = new PropertiesBuilder();
    private final Slice keyStorage = new Slice();
    private final Slice nameStorage = new Slice();
    private final Slice bodyStorage = new Slice();
    private @Nullable String virtualHost;
    private @Nullable String exchange;
    private @Nullable Long timeNanos;
    private @Nullable Boolean isPrivate;
    private @Nullable Slice key;
    private @Nullable Slice encodedProperties;
    private @Nullable Slice body;

    LineParser(JsonParser json) {
        this.json = json;
        propertiesReader = new PropertiesReader(json);
    }

    EventLine parse() throws IOException {
        Values.require(json, JsonToken.START_OBJECT, "one JSON object on each line");
        virtualHost = exchange = null;
        key = encodedProperties = body = null;
        timeNanos = null;
        isPrivate = null;
        properties.clear();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            if (json.nextToken() != JsonToken.VALUE_NULL) {
                try {
                    field(name);
                } catch (IllegalArgumentException e) {
                    throw new IllegalArgumentException(Values.quote(name) + ": " + e.getMessage(), e);
                }
            }
        }
        Slice named = properties.encoded();
        if (encodedProperties != null && named.length() > 0) {
            throw new IllegalArgumentException(
                    "\"propertiesBase64\" holds all properties, so none may stand beside it");
        }
        return new EventLine(
                virtualHost == null ? VirtualHost.DEFAULT : virtualHost,
                exchange == null ? Engine.DEFAULT_EXCHANGE : exchange,
                timeNanos == null ? OptionalLong.empty() : OptionalLong.of(timeNanos),
                Boolean.TRUE.equals(isPrivate),
                required(key, Names.KEY),
                encodedProperties == null ? named : encodedProperties,
                required(body, Names.BODY));
    }

    private void field(String name) throws IOException {
        switch (name) {
            case Names.KEY -> key = once(key, utf8(keyStorage));
            case Names.BODY -> body = once(body, utf8(bodyStorage));
            case Names.KEY_BASE64 -> key = once(key, Slice.of(Values.base64(json)));
            case Names.BODY_BASE64 -> body = once(body, Slice.of(Values.base64(json)));
            case Names.PROPERTIES_BASE64 -> encodedProperties = once(encodedProperties, Slice.of(Values.base64(json)));
            case Names.TIME -> timeNanos = once(timeNanos, Times.parseNanos(Values.text(json)));
            case Names.EXCHANGE -> exchange = once(exchange, name());
            case Names.VIRTUAL_HOST -> virtualHost = once(virtualHost, name());
            case Names.PRIVATE -> isPrivate = once(isPrivate, Values.bool(json));
            case Names.SEQUENCE -> Values.integer(json, 0, Long.MAX_VALUE); // the engine numbers events anew
            default -> property(name);
        }
    }

    private void property(String name) throws IOException {
        Property property = Names.property(name);
        if (property == null) {
            throw new IllegalArgumentException("an event has no such field; it has key, body or bodyBase64, exchange, "
                    + "virtualHost, time, private, " + String.join(", ", Names.OF_PROPERTIES.values()));
        }
        if (properties.has(property)) {
            throw givenTwice();
        }
        propertiesReader.read(property, properties);
    }

    /** Goes by way of UTF-8 to refuse half a surrogate pair, which a journal would store as a question mark. */
    private String name() throws IOException {
        return utf8(nameStorage).toString();
    }

    private Slice utf8(Slice storage) throws IOException {
        Values.require(json, JsonToken.VALUE_STRING, "a string");
        CharBuffer text = CharBuffer.wrap(json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
        int room = text.length() * Utf8.MAX_BYTES_PER_CHAR;
        byte[] bytes = storage.array().length >= room ? storage.array() : new byte[room + room / 4];
        return storage.wrap(bytes, 0, Utf8.encode(text, bytes, 0));
    }

    private static <T> T once(@Nullable T earlier, T value) {
        if (earlier != null) {
            throw givenTwice();
        }
        return value;
    }

    private static IllegalArgumentException givenTwice() {
        return new IllegalArgumentException("the line has already given this");
    }

    private static Slice required(@Nullable Slice value, String name) {
        if (value == null) {
            throw new IllegalArgumentException("the event has no \"" + name + "\"");
        }
        return value;
    }
}
