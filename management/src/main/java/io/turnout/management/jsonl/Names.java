package io.turnout.management.jsonl;

import io.turnout.engine.properties.Property;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of a line's fields. */
final class Names {
    static final String SEQUENCE = "sequence";
    static final String TIME = "time";
    static final String VIRTUAL_HOST = "virtualHost";
    static final String EXCHANGE = "exchange";
    static final String PRIVATE = "private";
    static final String KEY = "key";
    static final String KEY_BASE64 = "keyBase64";
    static final String PROPERTIES_BASE64 = "propertiesBase64";
    static final String BODY = "body";
    static final String BODY_BASE64 = "bodyBase64";

    /** AMQP's names in camel case, in the order of their encoding. */
    static final Map<Property, String> OF_PROPERTIES = new EnumMap<>(Property.class);

    private static final Map<String, Property> PROPERTIES = new HashMap<>();

    static {
        Pattern hyphenated = Pattern.compile("-(.)");
        for (Property property : Property.values()) {
            String name = hyphenated
                    .matcher(property.toString())
                    .replaceAll(match -> Character.toString(
                            Character.toUpperCase(match.group(1).charAt(0))));
            OF_PROPERTIES.put(property, name);
            PROPERTIES.put(name, property);
        }
    }

    private Names() {}

    static @Nullable Property property(String name) {
        return PROPERTIES.get(name);
    }
}
