package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;

/** A reusable buffer that grows to the largest size asked of it. */
public final class Scratch {
    private final Slice slice = new Slice();
    private byte[] bytes = {};

    /** Returns this many bytes, in place of those that it returned before. */
    public Slice take(int length) {
        if (bytes.length < length) {
            bytes = new byte[length + Math.min(length, 1 << 20)];
        }
        return slice.wrap(bytes, 0, length);
    }
}
