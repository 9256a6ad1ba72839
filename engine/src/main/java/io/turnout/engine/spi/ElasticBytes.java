package io.turnout.engine.spi;

import java.lang.ref.SoftReference;

/** One thread's working memory. It holds a large array softly, so that one huge event does not tie up the heap for good. */
public final class ElasticBytes {
    public static final int LARGE_BYTES = 2 << 20;

    private byte[] small;
    private SoftReference<byte[]> large = new SoftReference<>(null);

    public ElasticBytes(int usualBytes) {
        small = new byte[usualBytes];
    }

    /** Returns an array of at least this length, which may be one that it returned before. */
    public byte[] take(int length) {
        if (length <= small.length) {
            return small;
        }
        if (length <= LARGE_BYTES) {
            small = new byte[length + length / 4];
            return small;
        }
        byte[] bytes = large.get();
        if (bytes == null || bytes.length < length) {
            bytes = new byte[length + length / 16];
            large = new SoftReference<>(bytes);
        }
        return bytes;
    }
}
