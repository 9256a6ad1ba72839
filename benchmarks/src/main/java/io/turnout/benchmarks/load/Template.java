package io.turnout.benchmarks.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.stream.IntStream;

/** A whole encoded publish, which takes the message's stamp wherever it holds {@link Stamp#PLACE}. */
final class Template {
    private final byte[] bytes;
    private final int[] stampOffsets;

    Template(Bytes encoded) {
        bytes = encoded.toArray();
        String text = new String(bytes, ISO_8859_1);
        stampOffsets = IntStream.iterate(
                        text.indexOf(Stamp.PLACE), at -> at >= 0, at -> text.indexOf(Stamp.PLACE, at + 1))
                .toArray();
    }

    void write(Link link, long number) {
        ByteBuffer out = link.beginFrame(bytes.length);
        int start = out.position();
        out.put(bytes);
        for (int offset : stampOffsets) {
            out.putLong(start + offset, Stamp.of(number));
        }
        link.endFrame(bytes.length);
    }
}
