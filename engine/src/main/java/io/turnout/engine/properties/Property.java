package io.turnout.engine.properties;

import java.util.Locale;

/** The fourteen properties of AMQP's basic class, in the order of their encoding. */
public enum Property {
    CONTENT_TYPE,
    CONTENT_ENCODING,
    HEADERS,
    DELIVERY_MODE,
    PRIORITY,
    CORRELATION_ID,
    REPLY_TO,
    EXPIRATION,
    MESSAGE_ID,
    TIMESTAMP,
    TYPE,
    USER_ID,
    APP_ID,
    CLUSTER_ID;

    static final int COUNT = 14;
    private static final Property[] ALL = values();

    @SuppressWarnings("EnumOrdinal") // the declaration order is the wire order
    final int index = ordinal();

    final int flag = 0x8000 >>> index;
    private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** Returns the first property that these flags mark as present. */
    static Property firstOf(int flags) {
        return ALL[indexOf(flags)];
    }

    static int indexOf(int flags) {
        return Integer.numberOfLeadingZeros(flags) - Short.SIZE;
    }

    /** Tells whether this property holds text, of at most 255 bytes. */
    public boolean isText() {
        return this != HEADERS && this != DELIVERY_MODE && this != PRIORITY && this != TIMESTAMP;
    }

    /** Returns the name that AMQP gives this property, such as {@code content-type}. */
    @Override
    public String toString() {
        return label;
    }

    void requireText() {
        if (!isText()) {
            throw new IllegalArgumentException(this + " is not a text property");
        }
    }
}
