package io.turnout.stress.fuzz;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** Blind and repeatable changes to an input, since Jazzer's own are neither. */
final class Mutations {
    private Mutations() {}

    static byte[] of(byte[] seed, SplittableRandom random) {
        byte[] input = seed.clone();
        for (int edits = random.nextInt(1, 4); edits > 0 && input.length > 0; edits--) {
            int at = random.nextInt(input.length);
            int length = random.nextInt(Math.min(16, input.length - at) + 1);
            switch (random.nextInt(5)) {
                case 0 -> input[at] = (byte) random.nextInt();
                case 1 -> input[at] = (byte) (input[at] + random.nextInt(-2, 3));
                case 2 -> input[at] = input[random.nextInt(input.length)];
                case 3 -> input = splice(input, at, at + length);
                default -> input = splice(input, at + length, at);
            }
        }
        return input;
    }

    /** Joins the bytes before one place to those from another, which cuts or repeats what lies between. */
    private static byte[] splice(byte[] input, int before, int from) {
        return ByteBuffer.allocate(before + input.length - from)
                .put(input, 0, before)
                .put(input, from, input.length - from)
                .array();
    }
}
