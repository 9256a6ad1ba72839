package io.turnout.stress.fuzz;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Reads an input as a series of decisions, so that any bytes describe something well-formed. Past the end, all are 0. */
public final class Choices {
    private final ByteBuffer input;

    public Choices(byte[] input) {
        this.input = ByteBuffer.wrap(input);
    }

    public static List<byte[]> seeds(int count, int length) {
        SplittableRandom random = new SplittableRandom(3);
        return Stream.generate(() -> new byte[length])
                .limit(count)
                .peek(random::nextBytes)
                .toList();
    }

    public boolean remain() {
        return input.hasRemaining();
    }

    public int below(int bound) {
        return (bound > 256 ? octet() << 8 | octet() : octet()) % bound;
    }

    /** Returns true about one time in so many, and never past the end. */
    public boolean oneIn(int times) {
        return below(times) == times - 1;
    }

    public <T> T of(List<T> options) {
        return options.get(below(options.size()));
    }

    /** Returns up to so many bytes of the input as they are. */
    public byte[] bytes(int most) {
        int length = below(most + 1);
        byte[] bytes = new byte[Math.min(length, input.remaining())];
        input.get(bytes);
        return bytes;
    }

    private int octet() {
        return input.hasRemaining() ? input.get() & 0xFF : 0;
    }
}
