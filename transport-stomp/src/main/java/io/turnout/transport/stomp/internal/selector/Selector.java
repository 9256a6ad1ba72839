package io.turnout.transport.stomp.internal.selector;

import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.MessageSelector;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldType;
import io.turnout.engine.properties.Property;
import java.util.Objects;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.selector.filter.BooleanExpression;
import org.apache.activemq.artemis.selector.filter.FilterException;
import org.apache.activemq.artemis.selector.filter.Filterable;
import org.apache.activemq.artemis.selector.impl.SelectorParser;
import org.jspecify.annotations.Nullable;

/** A JMS selector over a message's headers and properties, which Artemis's selector library parses and evaluates. */
public final class Selector implements MessageSelector, Filterable {
    /** STOMP's headers are all text, so they must compare as numbers where the selector has one. */
    private static final String CONVERT_STRINGS = "convert_string_expressions:";

    private static final int JMS_DEFAULT_PRIORITY = 4;
    private static final StringCache TEXTS = new StringCache();

    private final String source;
    private final SelectorText text;
    private final BooleanExpression expression;
    private final EventProperties properties = new EventProperties();

    public Selector(String source) {
        this.source = source;
        text = new SelectorText(source);
        try {
            expression = SelectorParser.parse(CONVERT_STRINGS + text.rewritten());
        } catch (FilterException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw SelectorText.invalid(String.valueOf(cause.getMessage()));
        }
    }

    @Override
    public String source() {
        return source;
    }

    @Override
    public boolean test(Delivery delivery) {
        return accepts(delivery.properties());
    }

    public boolean accepts(Slice encodedProperties) {
        properties.wrap(encodedProperties);
        try {
            return expression.matches(this);
        } catch (FilterException | RuntimeException unknown) {
            return false; // as in JMS, a header of the wrong type selects nothing, and harms nobody
        }
    }

    @Override
    public @Nullable Object getProperty(SimpleString name) {
        SelectorText.Like like = text.like(name.toString());
        return like == null ? valueOf(name.toString()) : like.test(valueOf(like.header()));
    }

    @Override
    public <T> @Nullable T getBodyAs(Class<T> type) {
        return null;
    }

    @Override
    public @Nullable Object getLocalConnectionId() {
        return null;
    }

    private @Nullable Object valueOf(String name) {
        Object property = propertyNamed(name);
        // The server vouches for the user, so a header of the sender's must not stand in.
        boolean vouched = name.equals("JMSXUserID") || name.equals("user-id");
        Field header = property == null && !vouched ? properties.headers().get(name) : null;
        return header == null ? property : valueOf(header);
    }

    private static @Nullable Object valueOf(Field header) {
        if (header.type() != FieldType.STRING) {
            return header.toObject();
        }
        String recent = TEXTS.find(header.asSlice());
        Object value = recent != null ? recent : header.toObject();
        return recent == null && value instanceof String text ? TEXTS.keep(header.asSlice(), text) : value;
    }

    private @Nullable Object propertyNamed(String name) {
        return switch (name) {
            case "JMSDeliveryMode" -> properties.isPersistent() ? "PERSISTENT" : "NON_PERSISTENT";
            case "persistent" -> properties.isPersistent();
            case "JMSPriority" -> properties.has(Property.PRIORITY) ? properties.priority() : JMS_DEFAULT_PRIORITY;
            case "priority" -> properties.has(Property.PRIORITY) ? Integer.valueOf(properties.priority()) : null;
            case "JMSTimestamp", "timestamp" ->
                properties.has(Property.TIMESTAMP) ? Long.valueOf(properties.timestampSeconds()) : null;
            case "JMSCorrelationID", "correlation-id" -> textOf(Property.CORRELATION_ID);
            case "JMSMessageID", "amqp-message-id" -> textOf(Property.MESSAGE_ID);
            case "JMSType", "type" -> textOf(Property.TYPE);
            case "JMSXUserID", "user-id" -> textOf(Property.USER_ID);
            case "JMSXAppID", "app-id" -> textOf(Property.APP_ID);
            case "reply-to" -> textOf(Property.REPLY_TO);
            case "expiration" -> textOf(Property.EXPIRATION);
            case "content-type" -> textOf(Property.CONTENT_TYPE);
            case "content-encoding" -> textOf(Property.CONTENT_ENCODING);
            default -> null;
        };
    }

    private @Nullable String textOf(Property property) {
        Slice bytes = properties.text(property);
        if (bytes == null) {
            return null;
        }
        String recent = TEXTS.find(bytes);
        return recent != null ? recent : TEXTS.keep(bytes, bytes.toString());
    }
}
