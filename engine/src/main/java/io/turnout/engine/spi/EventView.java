package io.turnout.engine.spi;

import io.turnout.engine.Event;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.FieldTable;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Event}: a reusable view of a key, properties and a body that share an array. */
public final class EventView implements Event {
    private static final BooleanSupplier ALWAYS = Boolean.TRUE::booleanValue;
    private static final BooleanSupplier NEVER = Boolean.FALSE::booleanValue;

    private final Slice key = new Slice();
    private final Slice word = new Slice();
    private final Slice encodedProperties = new Slice();
    private final Slice body = new Slice();
    private @Nullable EventProperties properties;
    private byte[] array = {};
    private int keyOffset;
    private int keyLength;
    private int propertiesOffset;
    private int propertiesLength;
    private int bodyOffset;
    private int bodyLength;
    private long sequence;
    private long recordedTimeNanos;
    private long timeNanos;
    private int flags;
    private String virtualHost = "";
    private String exchange = "";
    private BooleanSupplier endOfBatch = NEVER;
    private boolean valid;

    /** Points this view at an event's bytes, and makes it valid. An event without properties has 0 bytes of them. */
    public void wrap(
            byte[] array,
            int keyOffset,
            int keyLength,
            int propertiesOffset,
            int propertiesLength,
            int bodyOffset,
            int bodyLength) {
        if (this.array != array) { // storing a reference costs a garbage collector's barrier
            this.array = array;
        }
        this.keyOffset = keyOffset;
        this.keyLength = keyLength;
        this.propertiesOffset = propertiesOffset;
        this.propertiesLength = propertiesLength;
        this.bodyOffset = bodyOffset;
        this.bodyLength = bodyLength;
        valid = true;
    }

    /** Sets the event's numbers. Without {@link EventFlags#SUPPLIED_TIME}, both times are the same. */
    public void stamp(long sequence, long recordedTimeNanos, long timeNanos, int flags) {
        this.sequence = sequence;
        this.recordedTimeNanos = recordedTimeNanos;
        this.timeNanos = timeNanos;
        this.flags = flags;
    }

    @SuppressWarnings("ReferenceEquality") // only to skip the store
    public void source(String virtualHost, String exchange) {
        if (this.virtualHost != virtualHost || this.exchange != exchange) {
            this.virtualHost = virtualHost;
            this.exchange = exchange;
        }
    }

    public void endOfBatch(boolean endOfBatch) {
        endOfBatch(endOfBatch ? ALWAYS : NEVER);
    }

    /** Leaves the answer to be worked out if a handler asks. */
    @SuppressWarnings("ReferenceEquality") // only to skip the store
    public void endOfBatch(BooleanSupplier endOfBatch) {
        if (this.endOfBatch != endOfBatch) {
            this.endOfBatch = endOfBatch;
        }
    }

    @Override
    public boolean endOfBatch() {
        checkValid();
        return endOfBatch.getAsBoolean();
    }

    /** Makes every use of this view, and of the slices that it gave out, throw until the next {@link #wrap}. */
    public void expire() {
        valid = false;
        key.expire();
        word.expire();
        encodedProperties.expire();
        body.expire();
        if (properties != null) {
            properties.expire();
        }
    }

    /** Returns the {@link EventFlags}. */
    public int flags() {
        return flags;
    }

    /** Returns AMQP's property flags and property list, or no bytes. */
    public Slice encodedProperties() {
        checkValid();
        return encodedProperties.wrap(array, propertiesOffset, propertiesLength);
    }

    @Override
    public long sequence() {
        checkValid();
        return sequence;
    }

    @Override
    public long timeNanos() {
        checkValid();
        return timeNanos;
    }

    @Override
    public long recordedTimeNanos() {
        checkValid();
        return recordedTimeNanos;
    }

    @Override
    public String virtualHost() {
        checkValid();
        return virtualHost;
    }

    @Override
    public String exchange() {
        checkValid();
        return exchange;
    }

    @Override
    public boolean isPrivate() {
        checkValid();
        return (flags & EventFlags.PRIVATE) != 0;
    }

    @Override
    public Slice key() {
        checkValid();
        return key.wrap(array, keyOffset, keyLength);
    }

    @Override
    public int wordCount() {
        checkValid();
        int count = 0;
        for (int start = keyOffset; keyLength > 0 && start <= keyOffset + keyLength; start = wordEnd(start) + 1) {
            count++;
        }
        return count;
    }

    @Override
    public Slice word(int index) {
        Objects.checkIndex(index, wordCount());
        int start = keyOffset;
        for (int skipped = 0; skipped < index; skipped++) {
            start = wordEnd(start) + 1;
        }
        return word.wrap(array, start, wordEnd(start) - start);
    }

    @Override
    public Slice body() {
        checkValid();
        return body.wrap(array, bodyOffset, bodyLength);
    }

    @Override
    public EventProperties properties() {
        if (properties == null) {
            properties = new EventProperties();
        }
        properties.wrap(encodedProperties());
        return properties;
    }

    @Override
    public FieldTable headers() {
        return properties().headers();
    }

    /** Returns the bytes that {@link #copyFrom} needs for this event. */
    public int size() {
        return keyLength + propertiesLength + bodyLength;
    }

    /** Becomes a copy of another event, whose bytes go to the given place. */
    public void copyFrom(EventView other, byte[] storage, int offset) {
        int propertiesAt = offset + other.keyLength;
        int bodyAt = propertiesAt + other.propertiesLength;
        other.key().copyTo(storage, offset);
        other.encodedProperties().copyTo(storage, propertiesAt);
        other.body().copyTo(storage, bodyAt);
        wrap(storage, offset, other.keyLength, propertiesAt, other.propertiesLength, bodyAt, other.bodyLength);
        describeAs(other);
    }

    /** Becomes a second view of another event's bytes. */
    public void wrap(EventView other) {
        wrap(
                other.array,
                other.keyOffset,
                other.keyLength,
                other.propertiesOffset,
                other.propertiesLength,
                other.bodyOffset,
                other.bodyLength);
        describeAs(other);
    }

    @Override
    public EventView copy() {
        EventView copy = new EventView();
        copy.copyFrom(this, new byte[size()], 0);
        copy.endOfBatch(endOfBatch());
        return copy;
    }

    @Override
    public String toString() {
        return valid ? "event " + sequence + " '" + key() + "' (" + bodyLength + " bytes)" : "an expired event";
    }

    private void describeAs(EventView other) {
        stamp(other.sequence, other.recordedTimeNanos, other.timeNanos, other.flags);
        source(other.virtualHost, other.exchange);
    }

    private int wordEnd(int start) {
        int end = start;
        while (end < keyOffset + keyLength && array[end] != '.') {
            end++;
        }
        return end;
    }

    private void checkValid() {
        if (!valid) {
            throw new IllegalStateException("this event's handler has returned; keep event.copy() instead");
        }
    }
}
