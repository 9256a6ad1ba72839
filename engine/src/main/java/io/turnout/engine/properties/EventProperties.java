package io.turnout.engine.properties;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.ByteRange;
import io.turnout.engine.spi.bytes.OwnedView;
import io.turnout.engine.spi.bytes.Slices;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A reusable view of encoded properties: AMQP's property flags and property list, or no bytes for none. Nothing is
 * parsed until a property is read, and reading makes no garbage. A text property that is absent reads as null, and a
 * number as 0; {@link #has} tells that from a stored 0.
 *
 * <p>One thread uses it. What it returns is read-only, and valid until the next {@link #wrap} or {@link #expire}.
 */
public final class EventProperties extends OwnedView {
    static final int TRANSIENT = 1;
    static final int PERSISTENT = 2;
    private static final int UNDEFINED_FLAGS = 0b11;
    private static final int HEADERS_FLAG = Property.HEADERS.flag;
    private static final int TIMESTAMP_FLAG = Property.TIMESTAMP.flag;
    private static final int OCTET_FLAGS = Property.DELIVERY_MODE.flag | Property.PRIORITY.flag;

    private final Slice encoded = Slices.readOnly(new Slice());
    private final int[] starts = new int[Property.COUNT];
    private final @Nullable Slice[] texts = new Slice[Property.COUNT];
    private @Nullable FieldTable headers;
    private boolean indexed;
    /** Whether {@link #headers} shows these bytes. Pointing it again would expire the fields that it gave out. */
    private boolean headersInUse;

    private boolean viewsInUse;

    /** Creates a view of no properties. */
    public EventProperties() {}

    /** Returns a view of these bytes. */
    public static EventProperties of(Slice encoded) {
        return new EventProperties().wrap(encoded);
    }

    /** Points this view at other bytes. */
    public EventProperties wrap(Slice bytes) {
        checkNotOwned();
        pointAt(bytes);
        return this;
    }

    /** Makes this view, and all that it has returned, throw until the next {@link #wrap}. */
    public void expire() {
        checkNotOwned();
        invalidate();
    }

    @Override
    protected void pointAt(ByteRange bytes) {
        Slices.point(encoded, bytes);
        indexed = false;
        headersInUse = false;
    }

    @Override
    protected void invalidate() {
        Slices.expire(encoded);
        if (viewsInUse) {
            expireViews();
        }
    }

    /**
     * Checks all the bytes, headers included. Without this, a fault shows only when a read reaches it.
     *
     * @throws MalformedPropertiesException if they are not properties, or the headers nest too deep
     */
    public EventProperties validate() {
        int flags = flags();
        if (encoded.length() > 0 && !onlyOctets(flags)) {
            index();
            if ((flags & HEADERS_FLAG) != 0) {
                int start = starts[Property.HEADERS.index];
                FieldLayout.validate(encoded, start + Integer.BYTES, endOf(HEADERS_FLAG, start), true, 1);
            }
        }
        return this;
    }

    /** Returns the bytes that this view reads, as a publisher takes them. */
    public Slice encoded() {
        return encoded;
    }

    public boolean isEmpty() {
        return flags() == 0;
    }

    public boolean has(Property property) {
        return (flags() & property.flag) != 0;
    }

    /** Returns the headers, which are empty if absent. */
    public FieldTable headers() {
        if (headers == null) {
            headers = new FieldTable(new FieldPool());
        }
        if (!headersInUse) {
            if (has(Property.HEADERS)) {
                int start = startOf(Property.HEADERS);
                headers.point(encoded, start + Integer.BYTES, encoded.getInt(start));
            } else {
                headers.point(encoded, 0, 0);
            }
            headersInUse = true;
            viewsInUse = true;
        }
        return headers;
    }

    /** Returns 1 for transient and 2 for persistent. */
    public int deliveryMode() {
        return octet(Property.DELIVERY_MODE);
    }

    public boolean isPersistent() {
        return deliveryMode() == PERSISTENT;
    }

    public int priority() {
        return octet(Property.PRIORITY);
    }

    /** Returns the publisher's timestamp, in seconds since 1970. */
    public long timestampSeconds() {
        return has(Property.TIMESTAMP) ? encoded.getLong(startOf(Property.TIMESTAMP)) : 0;
    }

    public @Nullable Slice contentType() {
        return text(Property.CONTENT_TYPE);
    }

    public @Nullable Slice contentEncoding() {
        return text(Property.CONTENT_ENCODING);
    }

    public @Nullable Slice correlationId() {
        return text(Property.CORRELATION_ID);
    }

    public @Nullable Slice replyTo() {
        return text(Property.REPLY_TO);
    }

    /** Returns how long a queue keeps the event, in milliseconds written as text. */
    public @Nullable Slice expiration() {
        return text(Property.EXPIRATION);
    }

    public @Nullable Slice messageId() {
        return text(Property.MESSAGE_ID);
    }

    public @Nullable Slice type() {
        return text(Property.TYPE);
    }

    public @Nullable Slice userId() {
        return text(Property.USER_ID);
    }

    public @Nullable Slice appId() {
        return text(Property.APP_ID);
    }

    public @Nullable Slice clusterId() {
        return text(Property.CLUSTER_ID);
    }

    /** Returns any property for which {@link Property#isText} holds. Each has a slice of its own. */
    public @Nullable Slice text(Property property) {
        property.requireText();
        if (!has(property)) {
            return null;
        }
        Slice text = texts[property.index];
        if (text == null) {
            text = Slices.readOnly(new Slice());
            texts[property.index] = text;
        }
        viewsInUse = true;
        int start = startOf(property);
        return Slices.point(text, encoded, start + 1, encoded.getByte(start) & 0xFF);
    }

    @Override
    public String toString() {
        StringJoiner all = new StringJoiner(", ", "{", "}");
        for (Property property : Property.values()) {
            if (has(property)) {
                all.add(property + "=" + valueOf(property));
            }
        }
        return all.toString();
    }

    int flags() {
        int length = encoded.length();
        if (length == 1) {
            throw new MalformedPropertiesException("the property flags are cut short");
        }
        return length == 0 ? 0 : encoded.getShort(0) & 0xFFFF;
    }

    /** Copies a present property's encoding. */
    void writeTo(FieldWriter writer, Property property) {
        int start = startOf(property);
        writer.raw(encoded, start, endOf(property.flag, start));
    }

    private @Nullable Object valueOf(Property property) {
        return switch (property) {
            case HEADERS -> headers();
            case DELIVERY_MODE, PRIORITY -> octet(property);
            case TIMESTAMP -> timestampSeconds();
            default -> text(property);
        };
    }

    private int octet(Property property) {
        int flags = flags();
        if ((flags & property.flag) == 0) {
            return 0;
        }
        boolean first = Integer.highestOneBit(flags) == property.flag && onlyOctets(flags);
        return encoded.getByte(first ? Short.BYTES : startOf(property)) & 0xFF;
    }

    /** Tells whether the bytes rightly hold no more than a delivery mode and a priority, which needs no index. */
    private boolean onlyOctets(int flags) {
        int octets = flags == 0 ? 0 : flags == OCTET_FLAGS ? 2 : 1; // counting bits is slow on some processors
        return (flags & ~OCTET_FLAGS) == 0 && encoded.length() == Short.BYTES + octets;
    }

    private int startOf(Property property) {
        if (!indexed) {
            index();
        }
        return starts[property.index];
    }

    /** Works on flags, not on {@link Property} objects: every message from a socket passes through here. */
    private void index() {
        int remaining = flags();
        if ((remaining & UNDEFINED_FLAGS) != 0) {
            throw new MalformedPropertiesException("the property flags name more than fourteen properties");
        }
        int at = Short.BYTES;
        while (remaining != 0) {
            int flag = Integer.highestOneBit(remaining);
            remaining ^= flag;
            starts[Property.indexOf(flag)] = at;
            at = endOf(flag, at);
        }
        if (at != encoded.length()) {
            throw new MalformedPropertiesException((encoded.length() - at) + " bytes follow the last property");
        }
        indexed = true;
    }

    private int endOf(int flag, int start) {
        int room = encoded.length() - start;
        long size;
        if ((flag & OCTET_FLAGS) != 0) {
            size = 1;
        } else if (flag == HEADERS_FLAG) {
            size = Integer.BYTES + (room < Integer.BYTES ? 0 : Integer.toUnsignedLong(encoded.getInt(start)));
        } else if (flag == TIMESTAMP_FLAG) {
            size = Long.BYTES;
        } else {
            size = 1L + (room < 1 ? 0 : encoded.getByte(start) & 0xFF);
        }
        if (size > room) {
            throw new MalformedPropertiesException("the property " + Property.firstOf(flag) + " is cut short");
        }
        return start + (int) size;
    }

    private void checkNotOwned() {
        if (owned) {
            throw new UnsupportedOperationException("an event's properties cannot be pointed elsewhere");
        }
    }

    private void expireViews() {
        headersInUse = false;
        viewsInUse = false;
        for (Slice text : texts) {
            if (text != null) {
                Slices.expire(text);
            }
        }
        if (headers != null) {
            headers.invalidate();
        }
    }
}
