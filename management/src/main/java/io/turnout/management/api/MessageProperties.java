package io.turnout.management.api;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import io.turnout.management.json.Document;
import io.turnout.management.json.Fields;
import java.util.Locale;
import java.util.stream.Stream;

/** AMQP's properties under the names that RabbitMQ's API gives them. */
final class MessageProperties {
    private MessageProperties() {}

    static Slice encode(Fields given) {
        PropertiesBuilder builder = new PropertiesBuilder();
        for (String name : given.names()) {
            Property property = Stream.of(Property.values())
                    .filter(known -> nameOf(known).equals(name))
                    .findAny()
                    .orElseThrow(() -> given.fault(name, "there is no such property"));
            if (given.has(name)) {
                switch (property) {
                    case HEADERS -> builder.headers(given.table(name));
                    case DELIVERY_MODE -> builder.deliveryMode((int) given.number(name, 1, 2));
                    case PRIORITY -> builder.priority((int) given.number(name, 0, 255));
                    case TIMESTAMP -> builder.timestampSeconds(given.number(name, 0, Long.MAX_VALUE));
                    default -> given.value(name, text -> builder.text(property, text));
                }
            }
        }
        return builder.encoded();
    }

    static Document decode(Slice encoded) {
        EventProperties properties = EventProperties.of(encoded);
        Document decoded = new Document();
        for (Property property : Property.values()) {
            if (properties.has(property)) {
                decoded.put(
                        nameOf(property),
                        switch (property) {
                            case HEADERS -> properties.headers().toMap();
                            case DELIVERY_MODE -> properties.deliveryMode();
                            case PRIORITY -> properties.priority();
                            case TIMESTAMP -> properties.timestampSeconds();
                            default -> String.valueOf(properties.text(property));
                        });
            }
        }
        return decoded;
    }

    private static String nameOf(Property property) {
        return property.name().toLowerCase(Locale.ROOT);
    }
}
