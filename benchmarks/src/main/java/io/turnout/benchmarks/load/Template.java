package io.turnout.benchmarks.load;

import java.nio.ByteBuffer;

/** A whole encoded publish, and the places in it that take the message's stamp. */
final class Template {
    private final byte[] bytes;
    private final int[] stampOffsets;

    Template(Bytes bytes, int... stampOffsets) {
        this.bytes = bytes.toArray();
        this.stampOffsets = stampOffsets;
    }

    void write(Link link, long number) {
        ByteBuffer out = link.reserve(bytes.length);
        int start = out.position();
        out.put(bytes);
        for (int offset : stampOffsets) {
            out.putLong(start + offset, Stamp.of(number));
        }
    }
}
