package io.turnout.management.jsonl;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.FieldType;
import io.turnout.engine.properties.Property;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Map;

/** Writes properties as fields of a line: each by its name, or where that would lose something, all in base 64. */
final class PropertiesWriter {
    private static final Map<Property, String> NAMES = Names.OF_PROPERTIES;
    private static final Property[] ALL = Property.values();

    private final JsonGenerator json;
    private final Text text;
    private final RoundTripCheck roundTrip;

    PropertiesWriter(JsonGenerator json, Text text) {
        this.json = json;
        this.text = text;
        this.roundTrip = new RoundTripCheck(text);
    }

    void write(EventProperties properties) throws IOException {
        if (properties.isEmpty()) {
            return;
        }
        if (!roundTrip.test(properties)) {
            json.writeFieldName(Names.PROPERTIES_BASE64);
            text.writeBase64(properties.encoded());
            return;
        }
        for (Property property : ALL) {
            if (properties.has(property)) {
                json.writeFieldName(NAMES.get(property));
                switch (property) {
                    case HEADERS -> table(properties.headers());
                    case DELIVERY_MODE -> json.writeNumber(properties.deliveryMode());
                    case PRIORITY -> json.writeNumber(properties.priority());
                    case TIMESTAMP -> json.writeNumber(properties.timestampSeconds());
                    default -> text.writeUtf8(requireNonNull(properties.text(property)));
                }
            }
        }
    }

    private void table(FieldTable table) throws IOException {
        json.writeStartObject();
        for (Field field : table) {
            json.writeFieldName(field.name().toString());
            value(field);
        }
        json.writeEndObject();
    }

    private void value(Field field) throws IOException {
        FieldType type = field.type();
        boolean tagged = switch (type) {
            case BOOLEAN, INT, DOUBLE, ARRAY, TABLE, VOID -> false;
            case LONG -> field.asLong() == (int) field.asLong();
            case STRING -> !text.isUtf8(field.asSlice());
            default -> true;
        };
        if (tagged) {
            json.writeStartObject();
            json.writeFieldName(Tag.of(type).label);
        }
        switch (type) {
            case BOOLEAN -> json.writeBoolean(field.asBoolean());
            case FLOAT -> json.writeNumber((float) field.asDouble());
            case DOUBLE -> json.writeNumber(field.asDouble());
            case DECIMAL -> json.writeNumber((BigDecimal) field.toObject());
            case STRING, BYTES -> bytes(field.asSlice(), tagged);
            case ARRAY -> array(field);
            case TABLE -> table(field.asTable());
            case VOID -> json.writeNull();
            default -> json.writeNumber(field.asLong());
        }
        if (tagged) {
            json.writeEndObject();
        }
    }

    private void bytes(Slice bytes, boolean base64) throws IOException {
        if (base64) {
            text.writeBase64(bytes);
        } else {
            text.writeUtf8(bytes);
        }
    }

    private void array(Field field) throws IOException {
        json.writeStartArray();
        for (Field element : field.asArray()) {
            value(element);
        }
        json.writeEndArray();
    }
}
