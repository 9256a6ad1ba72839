package io.turnout.broker.internal.model;

import io.turnout.broker.internal.store.Message;
import io.turnout.engine.Slice;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A name as bytes, so that a map can be searched with what a frame holds and no {@code String} is made. */
public final class Name implements Comparable<Name> {
    private final Slice bytes;

    private Name(Slice bytes) {
        this.bytes = bytes;
    }

    public static Name of(String text) {
        return new Name(Slice.of(text));
    }

    /** Returns a name to {@link #wrap} for look-ups. It must never be stored as a key. */
    public static Name probe() {
        return new Name(new Slice());
    }

    public Name wrap(Slice other) {
        Message.point(bytes, other);
        return this;
    }

    public Slice bytes() {
        return bytes;
    }

    @Override
    public int hashCode() {
        byte[] array = bytes.array();
        int hash = 0;
        for (int i = bytes.offset(), end = end(); i < end; i++) {
            hash = 31 * hash + array[i];
        }
        return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Name name && bytes.contentEquals(name.bytes);
    }

    /** An order lets a hash map stay quick when a client picks names that collide. */
    @Override
    public int compareTo(Name other) {
        return Arrays.compare(
                bytes.array(), bytes.offset(), end(), other.bytes.array(), other.bytes.offset(), other.end());
    }

    @Override
    public String toString() {
        return bytes.toString();
    }

    private int end() {
        return bytes.offset() + bytes.length();
    }
}
