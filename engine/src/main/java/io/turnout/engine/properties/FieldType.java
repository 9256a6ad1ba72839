package io.turnout.engine.properties;

import org.jspecify.annotations.Nullable;

/** The types of a field table's values, with the tags that RabbitMQ and its clients give them. */
public enum FieldType {
    BOOLEAN('t', 1),
    BYTE('b', 1),
    UNSIGNED_BYTE('B', 1),
    SHORT('s', 2),
    UNSIGNED_SHORT('u', 2),
    INT('I', 4),
    UNSIGNED_INT('i', 4),
    LONG('l', 8),
    FLOAT('f', 4),
    DOUBLE('d', 8),
    DECIMAL('D', 5),
    /** Seconds since 1970. */
    TIMESTAMP('T', 8),
    STRING('S', -1),
    BYTES('x', -1),
    ARRAY('A', -1),
    TABLE('F', -1),
    VOID('V', 0);

    private static final @Nullable FieldType[] BY_TAG = new FieldType[256];

    static {
        for (FieldType type : values()) {
            BY_TAG[type.tag] = type;
        }
        BY_TAG['L'] = LONG; // the specification's tag, which py-amqp sends
    }

    final byte tag;

    /** The size of every value, or negative if each starts with its own length. */
    final int size;

    FieldType(char tag, int size) {
        this.tag = (byte) tag;
        this.size = size;
    }

    static FieldType of(byte tag) {
        FieldType type = BY_TAG[tag & 0xFF];
        if (type == null) {
            throw new MalformedPropertiesException("a field has the unknown type 0x%02X".formatted(tag));
        }
        return type;
    }

    /** Tells whether this is a whole number of any width. */
    public boolean isInteger() {
        return compareTo(BYTE) >= 0 && compareTo(LONG) <= 0;
    }

    boolean isFloatingPoint() {
        return this == FLOAT || this == DOUBLE;
    }

    /** Tells whether {@link Field#asSlice} can read this type. */
    boolean isStringOrBytes() {
        return this == STRING || this == BYTES;
    }
}
