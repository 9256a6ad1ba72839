package io.turnout.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class SliceTest {
    @Test
    void contentsAreEqualUnlessALengthOrAnyOneByteDiffers() {
        byte[] source = new byte[40];
        new Random(1).nextBytes(source);
        for (int length = 0; length < 36; length++) {
            Slice slice = new Slice().wrap(source, 3, length);
            assertThat(slice.contentEquals(Slice.of(slice.toArray()))).isTrue();
            assertThat(slice.contentEquals(new Slice().wrap(source, 3, length + 1)))
                    .isFalse();
            for (int changed = 0; changed < length; changed++) {
                byte[] other = slice.toArray();
                other[changed] ^= 1;
                assertThat(slice.contentEquals(Slice.of(other)))
                        .as("byte %d of %d", changed, length)
                        .isFalse();
            }
        }
    }
}
