package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.ElasticBytes;

/** A reusable buffer of any size. */
public final class Scratch {
    private final Slice slice = new Slice();
    private final ElasticBytes bytes = new ElasticBytes(0);

    /** Returns this many bytes, in place of those that it returned before. */
    public Slice take(int length) {
        return slice.wrap(bytes.take(length), 0, length);
    }
}
