package io.turnout.transport.stomp.internal.send;

import io.turnout.codec.stomp.HeaderReader;
import io.turnout.codec.stomp.StompException;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import io.turnout.transport.stomp.internal.frame.Headers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Honours or refuses the headers of a SEND to which only ActiveMQ gives a meaning. It makes no garbage. */
final class ActiveMqHeaders {
    private static final int MAX_TEXT_BYTES = 255;
    private static final int MAX_PRIORITY = 255;
    private static final Slice END_OF_TIME = Slice.of(Long.toString(Long.MAX_VALUE));

    private enum Header {
        EXPIRES("expires"),
        EXPIRATION("JMSExpiration"),
        DELIVERY_MODE("JMSDeliveryMode"),
        PRIORITY("JMSPriority"),
        TIMESTAMP("JMSTimestamp"),
        CORRELATION_ID("JMSCorrelationID"),
        TYPE("JMSType"),
        REPLY_TO("JMSReplyTo"),
        REDELIVERED("JMSRedelivered"),
        DELIVERY_COUNT("JMSXDeliveryCount"),
        GROUP("JMSXGroupID"),
        USER("JMSXUserID"),
        DELAY("AMQ_SCHEDULED_DELAY"),
        PERIOD("AMQ_SCHEDULED_PERIOD"),
        REPEAT("AMQ_SCHEDULED_REPEAT"),
        CRON("AMQ_SCHEDULED_CRON"),
        SCHEDULER_ACTION("AMQ_SCHEDULER_ACTION"),
        TRANSFORMATION("transformation");

        final String text;

        Header(String text) {
            this.text = text;
        }
    }

    private static final Header[] HEADERS = Header.values();
    private static final Slice[] NAMES =
            Arrays.stream(HEADERS).map(header -> Slice.of(header.text)).toArray(Slice[]::new);

    private final Slice name = new Slice();
    private final Slice value = new Slice();
    private long expiresMillis;
    private boolean grouped;

    /** Sets the properties that the frame's headers stand for. */
    void read(StompFrame frame, PropertiesBuilder builder) {
        expiresMillis = 0;
        grouped = false;
        int count = builder.has(Property.HEADERS) ? frame.headerCount() : 0;
        for (int index = 0; index < count; index++) {
            StompHeader known = frame.known(index);
            Header header = known == null || known == StompHeader.EXPIRES ? find(frame.name(index, name)) : null;
            if (header != null) {
                frame.value(index, value);
                apply(header, frame, builder);
            }
        }
    }

    /** Returns when the message expires, in milliseconds since 1970, or 0 for never. */
    long expiresMillis() {
        return expiresMillis;
    }

    /** Refuses a message of a group. Call this for a shared queue: elsewhere one subscriber gets all of a group anyway. */
    void refuseGroup() {
        refuseIf(grouped, Header.GROUP);
    }

    private static @Nullable Header find(Slice name) {
        for (int i = 0; i < NAMES.length; i++) {
            if (NAMES[i].length() == name.length() && NAMES[i].contentEquals(name)) {
                return HEADERS[i];
            }
        }
        return null;
    }

    private void apply(Header header, StompFrame frame, PropertiesBuilder builder) {
        switch (header) {
            case EXPIRES, EXPIRATION ->
                expiresMillis = value.contentEquals(END_OF_TIME) ? 0 : number(header, Long.MAX_VALUE);
            case DELIVERY_MODE -> builder.persistent(isPersistent());
            case PRIORITY -> builder.priority((int) number(header, MAX_PRIORITY));
            case TIMESTAMP -> builder.timestampSeconds(number(header, Long.MAX_VALUE));
            case CORRELATION_ID -> setText(Property.CORRELATION_ID, builder);
            case TYPE -> setText(Property.TYPE, builder);
            case GROUP -> grouped = true;
            case USER -> builder.removeHeader(header.text); // subscribers would trust it as set by the broker
            case REPLY_TO -> throw new StompException("the header '" + header.text + "' must be written 'reply-to'");
            case REDELIVERED -> refuseIf(HeaderReader.parseFlag(header.text, value), header);
            case DELIVERY_COUNT -> refuseIf(!value.contentEquals("1"), header);
            case DELAY, PERIOD, REPEAT -> refuseIf(!value.contentEquals("0"), header);
            case CRON, SCHEDULER_ACTION -> refuseIf(value.length() > 0, header);
            // ActiveMQ too leaves a body as it is if the frame gives its length.
            case TRANSFORMATION -> refuseIf(!frame.has(StompHeader.CONTENT_LENGTH) && asksForJmsObject(), header);
        }
    }

    private boolean asksForJmsObject() {
        return value.contentEquals("jms-map-json")
                || value.contentEquals("jms-map-xml")
                || value.contentEquals("jms-object-json")
                || value.contentEquals("jms-object-xml");
    }

    private boolean isPersistent() {
        boolean persistent = value.contentEquals("2") || value.contentEquals("PERSISTENT");
        if (!persistent && !value.contentEquals("1") && !value.contentEquals("NON_PERSISTENT")) {
            throw invalid(Header.DELIVERY_MODE, "PERSISTENT or NON_PERSISTENT");
        }
        return persistent;
    }

    private long number(Header header, long most) {
        long number = StompFrame.parseDigits(value);
        if (number < 0 || number > most) {
            throw invalid(header, number < 0 ? "a whole number" : "at most " + most);
        }
        return number;
    }

    /** A value that does not fit the property is still in the headers table. */
    private void setText(Property property, PropertiesBuilder builder) {
        if (value.length() <= MAX_TEXT_BYTES) {
            builder.text(property, value);
        }
    }

    private StompException invalid(Header header, String wanted) {
        return new StompException("the header '" + header.text + "' must be " + wanted + ", not '" + value + "'");
    }

    private static void refuseIf(boolean asks, Header header) {
        if (asks) {
            throw Headers.unsupported(header.text);
        }
    }
}
