package io.turnout.management.jsonl;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonParser.NumberType;
import com.fasterxml.jackson.core.JsonToken;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the values of properties, headers included. */
final class PropertiesReader {
    private final JsonParser json;

    PropertiesReader(JsonParser json) {
        this.json = json;
    }

    void read(Property property, PropertiesBuilder into) throws IOException {
        switch (property) {
            case HEADERS -> {
                Values.require(json, JsonToken.START_OBJECT, "an object");
                into.headers(table(json.nextFieldName()));
            }
            case DELIVERY_MODE -> into.deliveryMode((int) Values.integer(json, 0, 0xFF));
            case PRIORITY -> into.priority((int) Values.integer(json, 0, 0xFF));
            case TIMESTAMP -> into.timestampSeconds(Values.integer(json, Long.MIN_VALUE, Long.MAX_VALUE));
            default -> into.text(property, Values.text(json));
        }
    }

    private @Nullable Object value() throws IOException {
        return switch (json.currentToken()) {
            case START_OBJECT -> tableOrTagged();
            case START_ARRAY -> array();
            case VALUE_NUMBER_INT -> integer();
            case VALUE_NUMBER_FLOAT -> Tag.finite(json.getDoubleValue(), json);
            case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
            case VALUE_NULL -> null;
            default -> json.getText();
        };
    }

    private Object integer() throws IOException {
        if (json.getNumberType() == NumberType.INT) {
            return json.getIntValue();
        }
        return Tag.LONG.read(json);
    }

    private Object tableOrTagged() throws IOException {
        String first = json.nextFieldName();
        Tag tag = first == null ? null : Tag.named(first);
        if (tag == null) {
            return table(first);
        }
        json.nextToken();
        Object value = tag.read(json);
        if (json.nextToken() != JsonToken.END_OBJECT) {
            throw new IllegalArgumentException(tag.label + " must be the only field of its object");
        }
        return value;
    }

    private Map<String, @Nullable Object> table(@Nullable String firstName) throws IOException {
        Map<String, @Nullable Object> table = new LinkedHashMap<>();
        for (String name = firstName; name != null; name = json.nextFieldName()) {
            if (table.containsKey(name)) {
                throw new IllegalArgumentException(Values.quote(name) + " is given twice");
            }
            json.nextToken();
            table.put(name, value());
        }
        return table;
    }

    private List<@Nullable Object> array() throws IOException {
        List<@Nullable Object> elements = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            elements.add(value());
        }
        return elements;
    }
}
