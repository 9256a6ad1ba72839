package io.turnout.codec.stomp;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;

/**
 * Turns the headers of a SEND or MESSAGE into AMQP properties, without garbage; {@link HeaderWriter} is its inverse. A
 * header that stands for no property, or whose value does not fit its property, becomes a string in the headers table.
 */
public final class HeaderReader {
    private static final int MAX_SHORT_STRING = 255;
    private static final int MAX_PRIORITY = 255;

    private final PropertiesBuilder builder = new PropertiesBuilder();
    private final Slice name = new Slice();
    private final Slice value = new Slice();

    /**
     * Returns a builder that holds the frame's properties. The next call reuses it.
     *
     * @throws StompException if a name is over 255 bytes, or {@code persistent} or {@code expiration} makes no sense
     */
    public PropertiesBuilder read(StompFrame frame) {
        builder.clear();
        for (int index = 0; index < frame.headerCount(); index++) {
            StompHeader header = frame.known(index);
            if (header != null && (header.belongsToFrame() || isCredential(header, frame))) {
                continue;
            }
            frame.value(index, value);
            Property property = header == null ? null : header.property();
            if (property == null || !setProperty(property, frame)) {
                if (frame.name(index, name).length() > MAX_SHORT_STRING) {
                    throw new StompException("a header's name is over the limit of " + MAX_SHORT_STRING + " bytes");
                }
                builder.header(name, value);
            }
        }
        return builder;
    }

    /**
     * Reads {@code true} or {@code false}, in either case.
     *
     * @throws StompException for any other value
     */
    public static boolean parseFlag(Object header, Slice value) {
        if (!spells(value, "true") && !spells(value, "false")) {
            throw new StompException("the header '" + header + "' must be true or false, not '" + value + "'");
        }
        return spells(value, "true");
    }

    /** Some clients repeat CONNECT's headers on every frame. Without a passcode, {@code login} is the message's own. */
    private static boolean isCredential(StompHeader header, StompFrame frame) {
        return header == StompHeader.PASSCODE || (header == StompHeader.LOGIN && frame.has(StompHeader.PASSCODE));
    }

    private boolean setProperty(Property property, StompFrame frame) {
        switch (property) {
            case DELIVERY_MODE -> builder.persistent(parseFlag(StompHeader.PERSISTENT, value));
            case PRIORITY -> {
                long priority = StompFrame.parseDigits(value);
                if (priority >= 0 && priority <= MAX_PRIORITY) {
                    builder.priority((int) priority);
                }
            }
            case TIMESTAMP -> {
                long timestamp = StompFrame.parseDigits(value);
                if (timestamp >= 0) {
                    builder.timestampSeconds(timestamp);
                }
            }
            case EXPIRATION -> {
                frame.number(StompHeader.EXPIRATION); // refuses anything else
                builder.text(property, value);
            }
            default -> {
                if (value.length() <= MAX_SHORT_STRING) {
                    builder.text(property, value);
                }
            }
        }
        return builder.has(property);
    }

    private static boolean spells(Slice value, String lowerCase) {
        boolean same = value.length() == lowerCase.length();
        for (int at = 0; same && at < value.length(); at++) {
            same = Character.toLowerCase((char) value.getByte(at)) == lowerCase.charAt(at);
        }
        return same;
    }
}
