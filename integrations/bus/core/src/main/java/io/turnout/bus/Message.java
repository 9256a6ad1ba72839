package io.turnout.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A message on a broker: a destination, AMQP's properties and a body. It does not copy the arrays that it is given or
 * returns, so leave them unchanged. Safe for any thread.
 *
 * <pre>{@code
 * Message.of(Destination.topic("grid.alarm"), "{}").with(p -> p.contentType("application/json").persistent(true));
 * }</pre>
 */
public final class Message {
    private static final byte[] NO_PROPERTIES = {};
    private static final ThreadLocal<PropertiesBuilder> BUILDER = ThreadLocal.withInitial(PropertiesBuilder::new);

    private final Destination destination;
    private final byte[] properties;
    private final byte[] body;

    /** Creates a message from properties as {@link PropertiesBuilder#encoded} writes them. */
    public Message(Destination destination, byte[] encodedProperties, byte[] body) {
        this.destination = destination;
        this.properties = encodedProperties;
        this.body = body;
    }

    public static Message of(Destination destination, byte[] body) {
        return new Message(destination, NO_PROPERTIES, body);
    }

    /** Returns a message whose body is the text in UTF-8. */
    public static Message of(Destination destination, String text) {
        return of(destination, text.getBytes(UTF_8));
    }

    /** Returns a copy whose properties the action has changed. */
    public Message with(Consumer<PropertiesBuilder> change) {
        PropertiesBuilder builder = BUILDER.get();
        BUILDER.set(null); // the action may itself build a message
        if (builder == null) {
            builder = new PropertiesBuilder();
        }
        change.accept(builder.from(properties()));
        BUILDER.set(builder);
        return new Message(destination, builder.encoded().toArray(), body);
    }

    /** Returns a message to this one's reply address, with its correlation id, or nothing if it has no such address. */
    public Optional<Message> reply(byte[] answer) {
        String correlation = property(Property.CORRELATION_ID);
        return Optional.ofNullable(property(Property.REPLY_TO))
                .map(address -> of(Destination.queue(address), answer))
                .map(reply -> correlation == null ? reply : reply.with(p -> p.correlationId(correlation)));
    }

    public Destination destination() {
        return destination;
    }

    /** Returns a new view of the properties, for one thread. */
    public EventProperties properties() {
        return EventProperties.of(Slice.of(properties));
    }

    /** Returns a text property, or null if it is absent. */
    public @Nullable String property(Property property) {
        Slice value = properties().text(property);
        return value == null ? null : value.toString();
    }

    public byte[] encodedProperties() {
        return properties;
    }

    public byte[] body() {
        return body;
    }

    /** Returns the body read as UTF-8. */
    public String text() {
        return new String(body, UTF_8);
    }

    @Override
    public String toString() {
        return body.length + " bytes to " + destination;
    }
}
