package io.turnout.broker.internal.store;

import io.turnout.broker.spi.Memo;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.bytes.Slices;
import io.turnout.engine.spi.bytes.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * A reusable view of one message, wherever its bytes are. Off the heap, and when copied forward in the journal, a
 * message is laid out flat, with big-endian numbers:
 *
 * <pre>
 * sequence(8) recorded time(8) properties length(4) body length(4) exchange length(1) key length(1)
 * exchange key properties body
 * </pre>
 */
public final class Message {
    /** Stands for a message that the journal could not give back. */
    public static final Message LOST = new Message();

    /** The header whose routing keys no consumer may see. */
    public static final String BCC = "BCC";

    static final int MAX_NAME_BYTES = 255;
    static final int SEQUENCE = 0;
    static final int FIXED_BYTES = 26;
    private static final int TIME = 8;
    private static final int PROPERTIES_LENGTH = 16;
    private static final int BODY_LENGTH = 20;
    private static final int EXCHANGE_LENGTH = 24;
    private static final int KEY_LENGTH = 25;

    public final Slice exchange = new Slice();
    public final Slice key = new Slice();
    /** As consumers see them. */
    public final Slice properties = new Slice();

    public final Slice body = new Slice();
    public long sequence;
    public long recordedTimeNanos;

    /** Only an {@link Arrival} that goes to several queues has one. */
    public @Nullable Memo memo;

    /** The properties with their {@code BCC} header, while there is one to hide. */
    private final Slice storedProperties = new Slice();

    private final byte[] exchangeBytes = new byte[MAX_NAME_BYTES * Utf8.MAX_BYTES_PER_CHAR];
    private final EventProperties parsed = new EventProperties();
    private @Nullable PropertiesBuilder builder;
    private String encodedExchange = "";
    private int encodedLength;
    private boolean hasBlindCopies;

    /** Points one slice at the bytes of another. */
    public static void point(Slice view, Slice bytes) {
        Slices.point(view, bytes);
    }

    @SuppressWarnings("ReferenceEquality") // only to skip encoding the same name again
    public Message wrap(EventView event) {
        String name = event.exchange();
        if (name != encodedExchange) {
            encodedExchange = name;
            encodedLength = Utf8.encode(name, exchangeBytes, 0);
        }
        exchange.wrap(exchangeBytes, 0, encodedLength);
        point(key, event.key());
        point(properties, event.encodedProperties());
        hasBlindCopies = false;
        if ((event.flags() & EventFlags.FROM_BROKER) == 0) { // a client's header is gone before the ring
            hideBlindCopies();
        }
        point(body, event.body());
        sequence = event.sequence();
        recordedTimeNanos = event.recordedTimeNanos();
        return this;
    }

    /** Shows a message that has not been through the ring, and so has no sequence. */
    public Message wrap(Slice exchangeName, Slice routingKey, Slice encodedProperties, Slice content) {
        point(exchange, exchangeName);
        point(key, routingKey);
        point(properties, encodedProperties);
        hasBlindCopies = false;
        point(body, content);
        sequence = -1;
        recordedTimeNanos = 0;
        return this;
    }

    /** Shows the flat message that starts at this index. */
    public Message wrapFlat(Slice flat, int at) {
        sequence = flat.getLong(at + SEQUENCE);
        recordedTimeNanos = flat.getLong(at + TIME);
        byte[] array = flat.array();
        exchange.wrap(array, flat.offset() + at + FIXED_BYTES, flat.getByte(at + EXCHANGE_LENGTH) & 0xFF);
        key.wrap(array, endOf(exchange), flat.getByte(at + KEY_LENGTH) & 0xFF);
        properties.wrap(array, endOf(key), flat.getInt(at + PROPERTIES_LENGTH));
        body.wrap(array, endOf(properties), flat.getInt(at + BODY_LENGTH));
        hasBlindCopies = false;
        return this;
    }

    public int flatBytes() {
        return headBytes() + body.length();
    }

    void flatten(Slice target, int at) {
        flattenHead(target, at, body.length());
        target.putBytes(at + headBytes(), body.array(), body.offset(), body.length());
    }

    /** Returns the size of all that comes before the body. */
    public int headBytes() {
        return FIXED_BYTES + exchange.length() + key.length() + stored().length();
    }

    public void flattenHead(Slice target, int at, int bodyLength) {
        int keyAt = at + FIXED_BYTES + exchange.length();
        Slice stored = stored();
        target.putLong(at + SEQUENCE, sequence)
                .putLong(at + TIME, recordedTimeNanos)
                .putInt(at + PROPERTIES_LENGTH, stored.length())
                .putInt(at + BODY_LENGTH, bodyLength)
                .putByte(at + EXCHANGE_LENGTH, (byte) exchange.length())
                .putByte(at + KEY_LENGTH, (byte) key.length())
                .putBytes(at + FIXED_BYTES, exchange.array(), exchange.offset(), exchange.length())
                .putBytes(keyAt, key.array(), key.offset(), key.length())
                .putBytes(keyAt + key.length(), stored.array(), stored.offset(), stored.length());
    }

    /** Returns the {@code BCC} header that consumers are not shown, if there is one. */
    public @Nullable Field blindCopies() {
        return hasBlindCopies ? parsed.wrap(storedProperties).headers().get(BCC) : null;
    }

    /** Takes a {@code BCC} header out of the properties that consumers see. */
    Message hideBlindCopies() {
        if (properties.length() > 0
                && parsed.wrap(properties).has(Property.HEADERS)
                && parsed.headers().get(BCC) != null) {
            point(storedProperties, properties);
            point(properties, builder().from(parsed).removeHeader(BCC).encoded());
            hasBlindCopies = true;
        }
        return this;
    }

    void addBlindCopies(Field keys) {
        point(
                storedProperties,
                builder().from(parsed.wrap(properties)).header(BCC, keys).encoded());
        hasBlindCopies = true;
    }

    private Slice stored() {
        return hasBlindCopies ? storedProperties : properties;
    }

    private PropertiesBuilder builder() {
        if (builder == null) {
            builder = new PropertiesBuilder();
        }
        return builder;
    }

    private static int endOf(Slice slice) {
        return slice.offset() + slice.length();
    }
}
