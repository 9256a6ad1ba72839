package io.turnout.engine.properties;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes properties and headers, in any order; setting one again replaces it. A builder copies what it is given, and
 * makes no garbage once it has grown to fit, so keep one for each thread:
 *
 * <pre>{@code
 * Slice properties = builder.clear().contentType("application/json").header("attempt", 3).encoded();
 * }</pre>
 *
 * <p>A text property or a header's name of more than 255 bytes gets an {@link IllegalArgumentException}, and leaves the
 * builder as it was.
 */
public final class PropertiesBuilder {
    private static final int MAX_OCTET = 255;
    private static final int STALE = -1;

    /** Each property's encoding; for the headers, their entries. */
    private final FieldWriter[] values = new FieldWriter[Property.COUNT];

    private final FieldWriter pending = new FieldWriter();
    private final FieldWriter output = new FieldWriter();
    private final Slice pendingName = new Slice();
    private final StringBuilder letter = new StringBuilder(" ");
    /** These take turns, so that an encoding that was overwritten throws, rather than standing for the new one. */
    private final Slice[] encodings = {
        Slices.writable(new Slice()), Slices.writable(new Slice()), Slices.writable(new Slice())
    };

    private int encoding;
    private int flags;
    private int encodedFlags = STALE;

    /** Creates a builder with nothing set. */
    public PropertiesBuilder() {
        Arrays.setAll(values, index -> new FieldWriter());
    }

    /** Removes every property and header. */
    public PropertiesBuilder clear() {
        flags = 0;
        return this;
    }

    /** Starts again from a copy of these properties. */
    public PropertiesBuilder from(EventProperties properties) {
        clear();
        for (int remaining = properties.flags(); remaining != 0; ) {
            Property property = Property.firstOf(remaining);
            remaining ^= property.flag;
            if (property == Property.HEADERS) {
                headers(properties.headers());
            } else {
                properties.writeTo(replace(property), property);
            }
        }
        return this;
    }

    public boolean has(Property property) {
        return (flags & property.flag) != 0;
    }

    public PropertiesBuilder remove(Property property) {
        flags &= ~property.flag;
        return this;
    }

    /** Sets the delivery mode: whether a durable queue keeps the event through a restart. */
    public PropertiesBuilder persistent(boolean persistent) {
        return deliveryMode(persistent ? EventProperties.PERSISTENT : EventProperties.TRANSIENT);
    }

    /** Sets 1 for transient or 2 for persistent. */
    public PropertiesBuilder deliveryMode(int mode) {
        return octet(Property.DELIVERY_MODE, mode);
    }

    /** Sets a priority from 0 to 255. */
    public PropertiesBuilder priority(int priority) {
        return octet(Property.PRIORITY, priority);
    }

    /** Sets the timestamp, in seconds since 1970. */
    public PropertiesBuilder timestampSeconds(long seconds) {
        replace(Property.TIMESTAMP).number(seconds, Long.BYTES);
        return this;
    }

    public PropertiesBuilder contentType(CharSequence value) {
        return text(Property.CONTENT_TYPE, value);
    }

    public PropertiesBuilder contentEncoding(CharSequence value) {
        return text(Property.CONTENT_ENCODING, value);
    }

    public PropertiesBuilder correlationId(CharSequence value) {
        return text(Property.CORRELATION_ID, value);
    }

    public PropertiesBuilder replyTo(CharSequence value) {
        return text(Property.REPLY_TO, value);
    }

    /** Sets how long a queue keeps the event, in milliseconds written as text. */
    public PropertiesBuilder expiration(CharSequence value) {
        return text(Property.EXPIRATION, value);
    }

    public PropertiesBuilder messageId(CharSequence value) {
        return text(Property.MESSAGE_ID, value);
    }

    public PropertiesBuilder type(CharSequence value) {
        return text(Property.TYPE, value);
    }

    public PropertiesBuilder userId(CharSequence value) {
        return text(Property.USER_ID, value);
    }

    public PropertiesBuilder appId(CharSequence value) {
        return text(Property.APP_ID, value);
    }

    public PropertiesBuilder clusterId(CharSequence value) {
        return text(Property.CLUSTER_ID, value);
    }

    /** Sets any property for which {@link Property#isText} holds. */
    public PropertiesBuilder text(Property property, CharSequence value) {
        pending.clear().shortString(property, value);
        return commitText(property);
    }

    /** Sets any text property from UTF-8 bytes. */
    public PropertiesBuilder text(Property property, Slice value) {
        pending.clear().shortString(property, value);
        return commitText(property);
    }

    public PropertiesBuilder header(CharSequence name, boolean value) {
        entry(name).value(FieldType.BOOLEAN, value ? 1 : 0);
        return commitHeader();
    }

    /** Sets a string header of one letter. */
    public PropertiesBuilder header(CharSequence name, char value) {
        letter.setCharAt(0, value);
        return header(name, letter);
    }

    public PropertiesBuilder header(CharSequence name, int value) {
        entry(name).value(FieldType.INT, value);
        return commitHeader();
    }

    public PropertiesBuilder header(CharSequence name, long value) {
        entry(name).value(FieldType.LONG, value);
        return commitHeader();
    }

    public PropertiesBuilder header(CharSequence name, double value) {
        entry(name).value(FieldType.DOUBLE, Double.doubleToRawLongBits(value));
        return commitHeader();
    }

    /** Sets a header to text, another table's {@link Field}, or any value that {@link FieldTable#encode} lists. */
    public PropertiesBuilder header(CharSequence name, @Nullable Object value) {
        FieldObjects.write(entry(name), value, 1);
        return commitHeader();
    }

    /** Sets a string header, from the UTF-8 bytes of its name and value. */
    public PropertiesBuilder header(Slice name, Slice value) {
        pending.clear()
                .shortString(FieldObjects.NAME, name)
                .tag(FieldType.STRING)
                .sized(value);
        return commitHeader();
    }

    /** Replaces all headers. */
    public PropertiesBuilder headers(FieldTable table) {
        replace(Property.HEADERS).raw(table.encoded());
        return this;
    }

    /** Replaces all headers, with values of the types that {@link FieldTable#encode} lists. */
    public PropertiesBuilder headers(Map<String, ?> map) {
        FieldObjects.writeEntries(pending.clear(), map, 1);
        replace(Property.HEADERS).raw(pending.written());
        return this;
    }

    public boolean hasHeader(CharSequence name) {
        return has(Property.HEADERS) && FieldLayout.find(entries().written(), name) != FieldLayout.ABSENT;
    }

    /** Tells whether a header is set, by the UTF-8 bytes of its name. */
    public boolean hasHeader(Slice name) {
        return has(Property.HEADERS) && FieldLayout.find(entries().written(), name) != FieldLayout.ABSENT;
    }

    public PropertiesBuilder removeHeader(CharSequence name) {
        entry(name);
        removePendingName();
        return this;
    }

    /** Returns the encoding, which has no bytes if nothing is set. It is valid until the next, different one. */
    public Slice encoded() {
        if (encodedFlags != flags) {
            Slices.expire(encodings[encoding]);
            encoding = (encoding + 1) % encodings.length;
            Slices.point(encodings[encoding], encode());
            encodedFlags = flags;
        }
        return encodings[encoding];
    }

    /** Returns a copy of what is set, to keep. */
    public EventProperties build() {
        return EventProperties.of(Slice.of(encoded().toArray()));
    }

    private Slice encode() {
        output.clear();
        if (flags != 0) {
            output.number(flags, Short.BYTES);
        }
        for (int remaining = flags; remaining != 0; ) {
            Property property = Property.firstOf(remaining);
            remaining ^= property.flag;
            Slice value = values[property.index].written();
            if (property == Property.HEADERS) {
                output.sized(value);
            } else {
                output.raw(value);
            }
        }
        return output.written();
    }

    private PropertiesBuilder octet(Property property, int value) {
        if (value < 0 || value > MAX_OCTET) {
            throw new IllegalArgumentException(property + " must be from 0 to " + MAX_OCTET + ", not " + value);
        }
        replace(property).number(value, 1);
        return this;
    }

    private FieldWriter replace(Property property) {
        encodedFlags = STALE;
        flags |= property.flag;
        return values[property.index].clear();
    }

    private FieldWriter entries() {
        return values[Property.HEADERS.index];
    }

    private FieldWriter entry(CharSequence name) {
        return pending.clear().shortString(FieldObjects.NAME, name);
    }

    private PropertiesBuilder commitText(Property property) {
        property.requireText();
        replace(property).raw(pending.written());
        return this;
    }

    private PropertiesBuilder commitHeader() {
        removePendingName();
        (has(Property.HEADERS) ? entries() : replace(Property.HEADERS)).raw(pending.written());
        return this;
    }

    /** Removes every entry of the pending name in one pass, since a table from the wire may repeat it. */
    private void removePendingName() {
        if (!has(Property.HEADERS)) {
            return;
        }
        encodedFlags = STALE;
        Slice entry = pending.written();
        pendingName.wrap(entry.array(), 1, entry.getByte(0) & 0xFF);
        Slice table = entries().written();
        int limit = table.length();
        int kept = FieldLayout.find(table, pendingName);
        if (kept == FieldLayout.ABSENT) {
            return;
        }
        for (int at = kept; at < limit; ) {
            int value = FieldLayout.endOfName(table, at, limit);
            int end = FieldLayout.endOfValue(table, value, limit);
            if (!FieldLayout.equal(table, at + 1, value, pendingName, 0, pendingName.length())) {
                table.putBytes(kept, table.array(), at, end - at);
                kept += end - at;
            }
            at = end;
        }
        entries().truncate(kept);
    }
}
