package io.turnout.broker.internal.model;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldType;
import io.turnout.engine.spi.Inlet;
import org.jspecify.annotations.Nullable;

/** The further routing keys in a message's {@code CC} and {@code BCC} headers. */
public final class CopyKeys {
    public static final String CC = "CC";

    private CopyKeys() {}

    /** Tells whether an element of such a header is a routing key. Others are ignored. */
    public static boolean isKey(Field element) {
        return element.type() == FieldType.STRING && element.asSlice().length() <= Names.MAX_NAME_BYTES;
    }

    /** Adds the destinations of the keys in such a header, and returns the new count. */
    public static int route(Inlet inlet, @Nullable Field keys, Slice properties, int count) {
        int total = count;
        if (keys != null && keys.type() == FieldType.ARRAY) {
            for (Field key : keys.asArray()) {
                total = isKey(key) ? inlet.route(key.asSlice(), properties) : total;
            }
        }
        return total;
    }
}
