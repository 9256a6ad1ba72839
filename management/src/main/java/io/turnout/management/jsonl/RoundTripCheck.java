package io.turnout.management.jsonl;

import static java.util.Objects.requireNonNull;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.Property;
import io.turnout.engine.spi.bytes.Slices;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Decides whether properties come back byte for byte from named JSON fields. Nearly all do. */
final class RoundTripCheck {
    private static final Property[] TEXTS =
            Stream.of(Property.values()).filter(Property::isText).toArray(Property[]::new);

    private final Text text;

    RoundTripCheck(Text text) {
        this.text = text;
    }

    boolean test(EventProperties properties) {
        for (Property property : TEXTS) {
            if (properties.has(property) && !text.isUtf8(requireNonNull(properties.text(property)))) {
                return false;
            }
        }
        return !properties.has(Property.HEADERS) || table(properties.headers(), false);
    }

    private boolean table(FieldTable table, boolean nested) {
        Set<String> names = new HashSet<>();
        for (Field field : table) {
            String name = field.name().toString();
            boolean looksTagged = nested && names.isEmpty() && Tag.named(name) != null;
            if (looksTagged || !names.add(name) || !text.isUtf8(field.name()) || !value(field)) {
                return false;
            }
        }
        return true;
    }

    private boolean value(Field field) {
        return switch (field.type()) {
            case LONG -> byteAfterName(field, 0) == 'l'; // some clients tag it 'L'
            case BOOLEAN -> (byteAfterName(field, 1) & ~1) == 0;
            case FLOAT, DOUBLE -> Double.isFinite(field.asDouble());
            case TABLE -> table(field.asTable(), true);
            case ARRAY -> array(field);
            default -> true;
        };
    }

    private boolean array(Field field) {
        for (Field element : field.asArray()) {
            if (!value(element)) {
                return false;
            }
        }
        return true;
    }

    /** A field is encoded as its name, its type's tag and its value. */
    private static byte byteAfterName(Field field, int index) {
        Slice name = field.name();
        return Slices.array(name)[Slices.offset(name) + name.length() + index];
    }
}
