package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.ElasticBytes;
import java.lang.ref.SoftReference;

/** A reusable buffer of any size. */
public final class Scratch {
    private final Slice slice = new Slice();
    private final ElasticBytes bytes = new ElasticBytes(0);

    /** Held as softly as a large array is, which it would otherwise keep alive. */
    private SoftReference<Slice> large = new SoftReference<>(null);

    /** Returns this many bytes, in place of those that it returned before. */
    public Slice take(int length) {
        Slice view = length <= ElasticBytes.LARGE_BYTES ? slice : large.get();
        if (view == null) {
            view = new Slice();
            large = new SoftReference<>(view);
        }
        return view.wrap(bytes.take(length), 0, length);
    }
}
