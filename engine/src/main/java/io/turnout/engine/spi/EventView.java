package io.turnout.engine.spi;

import io.turnout.engine.Event;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.spi.bytes.Slices;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Event}: a reusable view of a key, properties and a body that share an array. */
public final class EventView implements Event {
    private static final BooleanSupplier ALWAYS = Boolean.TRUE::booleanValue;
    private static final BooleanSupplier NEVER = Boolean.FALSE::booleanValue;
    private static final Slice[] NO_WORDS = {};

    private final Slice key = Slices.readOnly(new Slice());
    private final Slice encodedProperties = Slices.readOnly(new Slice());
    private final Slice body = Slices.readOnly(new Slice());
    /** The next view of its {@link ViewRotation}, if it is in one. */
    EventView following = this;

    private Slice[] words = NO_WORDS;
    private int wordsInUse;
    private @Nullable EventProperties properties;
    /** Whether {@link #properties} shows this event. Pointing it again would expire the fields that it gave out. */
    private boolean propertiesInUse;
    /** For a copy, the id of the one thread that reuses its words and properties, or 0 before any has read them. */
    private @Nullable AtomicLong firstReader;

    private byte[] array = Slices.NO_BYTES;
    /** Whether it has given out words or properties, or been on a large array. One test for all keeps a replay fast. */
    private boolean hasMoreToExpire;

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
    private long exchangeId;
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
            hasMoreToExpire |= array.length > Slices.KEPT_ARRAY_BYTES;
        }
        this.keyOffset = keyOffset;
        this.keyLength = keyLength;
        this.propertiesOffset = propertiesOffset;
        this.propertiesLength = propertiesLength;
        this.bodyOffset = bodyOffset;
        this.bodyLength = bodyLength;
        propertiesInUse = false;
        valid = true;
    }

    /** Sets the event's numbers. Without {@link EventFlags#SUPPLIED_TIME}, both times are the same. */
    public void stamp(long sequence, long recordedTimeNanos, long timeNanos, int flags) {
        this.sequence = sequence;
        this.recordedTimeNanos = recordedTimeNanos;
        this.timeNanos = timeNanos;
        this.flags = flags;
    }

    /** Names an exchange that has no id. */
    public void source(String virtualHost, String exchange) {
        source(virtualHost, exchange, 0);
    }

    @SuppressWarnings("ReferenceEquality") // only to skip the store
    public void source(String virtualHost, String exchange, long exchangeId) {
        this.exchangeId = exchangeId;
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
        Slices.invalidate(key);
        Slices.invalidate(encodedProperties);
        Slices.invalidate(body);
        if (hasMoreToExpire) {
            expireTheRest();
        }
    }

    /** Returns the {@link EventFlags}. */
    public int flags() {
        return flags;
    }

    /** Returns the {@linkplain EngineAccess#setExchangeId id} of the event's exchange, or 0 if it had none. */
    public long exchangeId() {
        return exchangeId;
    }

    /** Returns AMQP's property flags and property list, or no bytes. */
    public Slice encodedProperties() {
        checkValid();
        return Slices.point(encodedProperties, array, propertiesOffset, propertiesLength);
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
        return Slices.point(key, array, keyOffset, keyLength);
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
        return Slices.point(wordView(index), array, start, wordEnd(start) - start);
    }

    @Override
    public Slice body() {
        checkValid();
        return Slices.point(body, array, bodyOffset, bodyLength);
    }

    @Override
    public EventProperties properties() {
        checkValid();
        if (!reusesViews()) {
            return show(new EventProperties());
        }
        if (properties == null) {
            properties = new EventProperties();
        }
        if (!propertiesInUse) {
            show(properties);
            propertiesInUse = true;
            hasMoreToExpire = true;
        }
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
        copy.firstReader = new AtomicLong();
        // Once pointed, these never change, so threads can share them.
        copy.key();
        copy.encodedProperties();
        copy.body();
        return copy;
    }

    @Override
    public String toString() {
        return valid ? "event " + sequence + " '" + key() + "' (" + bodyLength + " bytes)" : "an expired event";
    }

    private void expireTheRest() {
        hasMoreToExpire = false;
        Slices.expire(key);
        Slices.expire(encodedProperties);
        Slices.expire(body);
        while (wordsInUse > 0) {
            Slices.expire(words[--wordsInUse]);
        }
        if (properties != null) {
            Slices.expire(properties);
        }
        if (array.length > Slices.KEPT_ARRAY_BYTES) {
            array = Slices.NO_BYTES;
        }
    }

    private EventProperties show(EventProperties view) {
        Slices.point(view, encodedProperties());
        return view;
    }

    private Slice wordView(int index) {
        if (!reusesViews()) {
            return Slices.readOnly(new Slice());
        }
        if (index >= words.length) {
            Slice[] known = words;
            words = new Slice[index + 1];
            Arrays.setAll(words, i -> i < known.length ? known[i] : Slices.readOnly(new Slice()));
        }
        wordsInUse = Math.max(wordsInUse, index + 1);
        hasMoreToExpire = true;
        return words[index];
    }

    private boolean reusesViews() {
        if (firstReader == null) {
            return true;
        }
        long thread = Thread.currentThread().getId();
        return firstReader.get() == thread || firstReader.compareAndSet(0, thread);
    }

    private void describeAs(EventView other) {
        stamp(other.sequence, other.recordedTimeNanos, other.timeNanos, other.flags);
        source(other.virtualHost, other.exchange, other.exchangeId);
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
