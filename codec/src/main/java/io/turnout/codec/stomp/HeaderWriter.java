package io.turnout.codec.stomp;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldType;
import io.turnout.engine.properties.Property;
import io.turnout.engine.spi.bytes.Slices;
import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;

/**
 * Turns AMQP properties into the headers of a SEND or MESSAGE; {@link HeaderReader} is its inverse. Strings, whole
 * numbers and booleans make no garbage. An entry of the headers table is left out if it is a table, an array or void,
 * or if its name is empty or taken by the frame or a property.
 */
public final class HeaderWriter {
    /** What makes the name of a queue that the server chose into a destination. */
    public static final String REPLY_QUEUE_PREFIX = "/reply-queue/";

    private static final Slice SERVER_NAMED = Slice.of("amq.");
    private static final Slice IN_PROCESS_REQUESTER = Slice.of("turnout.reply.");
    private static final Slice REPLY_TO = Slice.of(StompHeader.REPLY_TO.toString());
    private static final StompHeader[] MAPPED = Arrays.stream(StompHeader.values())
            .filter(header -> header.property() != null)
            .toArray(StompHeader[]::new);
    private static final Property[] PROPERTIES =
            Arrays.stream(MAPPED).map(StompHeader::property).toArray(Property[]::new);

    private final EventProperties properties = new EventProperties();
    private final byte[] paddedName = new byte[Vocabulary.SPAN];

    /** Adds the headers to the frame that the encoder has begun. */
    public void write(Slice encodedProperties, StompEncoder encoder) {
        if (encodedProperties.length() == 0) {
            return;
        }
        properties.wrap(encodedProperties);
        for (int index = 0; index < MAPPED.length; index++) {
            if (properties.has(PROPERTIES[index])) {
                writeProperty(PROPERTIES[index], encoder.name(MAPPED[index]));
                encoder.endHeader();
            }
        }
        if (properties.has(Property.HEADERS)) {
            for (Field field : properties.headers()) {
                if (isFree(field.name())) {
                    writeField(field, encoder);
                }
            }
        }
    }

    private void writeProperty(Property property, StompEncoder encoder) {
        switch (property) {
            case DELIVERY_MODE -> encoder.append(Boolean.toString(properties.isPersistent()));
            case PRIORITY -> encoder.append(properties.priority());
            case TIMESTAMP -> encoder.append(properties.timestampSeconds());
            case REPLY_TO -> writeReplyTo(Objects.requireNonNull(properties.replyTo()), encoder);
            default -> encoder.append(Objects.requireNonNull(properties.text(property)));
        }
    }

    /** AMQP names a bare queue. A server keeps a STOMP sender's longer spelling of it in the headers table. */
    private void writeReplyTo(Slice queue, StompEncoder encoder) {
        Field spelling = properties.headers().get(REPLY_TO);
        if (spelling != null && spelling.type() == FieldType.STRING) {
            Slice destination = spelling.asSlice();
            if (holdsAt(destination, destination.length() - queue.length(), queue)) {
                encoder.append(destination);
                return;
            }
        }
        if (holdsAt(queue, 0, SERVER_NAMED) || holdsAt(queue, 0, IN_PROCESS_REQUESTER)) {
            encoder.append(REPLY_QUEUE_PREFIX);
        }
        encoder.append(queue);
    }

    private boolean isFree(Slice name) {
        if (name.length() > paddedName.length) {
            return true;
        }
        name.copyTo(paddedName, 0);
        StompHeader header = StompHeader.VOCABULARY.constant(StompHeader.VOCABULARY.find(paddedName, 0, name.length()));
        if (header == null) {
            return name.length() > 0;
        }
        Property property = header.property();
        return !header.belongsToFrame() && !header.isChecked() && (property == null || !properties.has(property));
    }

    private static void writeField(Field field, StompEncoder encoder) {
        FieldType type = field.type();
        if (type == FieldType.TABLE || type == FieldType.ARRAY || type == FieldType.VOID) {
            return;
        }
        encoder.name(field.name());
        switch (type) {
            case STRING -> encoder.append(field.asSlice());
            case BOOLEAN -> encoder.append(Boolean.toString(field.asBoolean()));
            case BYTES ->
                encoder.append(
                        Base64.getEncoder().encodeToString(field.asSlice().toArray()));
            case FLOAT, DOUBLE, DECIMAL -> encoder.append(String.valueOf(field.toObject()));
            default -> encoder.append(field.asLong());
        }
        encoder.endHeader();
    }

    private static boolean holdsAt(Slice text, int index, Slice part) {
        int from = Slices.offset(text) + index;
        return index >= 0
                && index + part.length() <= text.length()
                && Arrays.equals(
                        Slices.array(text),
                        from,
                        from + part.length(),
                        Slices.array(part),
                        Slices.offset(part),
                        Slices.offset(part) + part.length());
    }
}
