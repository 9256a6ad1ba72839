package io.turnout.broker.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Slice;
import org.junit.jupiter.api.Test;

class BlocksTest {
    private static final int MIB = 1 << 20;

    private final Blocks blocks = new Blocks();
    private final Message large =
            new Message().wrap(new Slice(), new Slice(), new Slice(), Slice.of(new byte[20 * MIB]));

    @Test
    void aBurstsMemoryIsKeptWhileBurstsGoOnAndGivenUpAfterThem() {
        for (long millis = 0; millis <= 10_000; millis += 1000) {
            blocks.release(blocks.write(large), Blocks.neededFor(large));
            blocks.trim(millis);
            blocks.trim(millis + 900);
            assertThat(blocks.reservedBytes()).isGreaterThan(20 * MIB);
        }

        blocks.trim(12_000);

        assertThat(blocks.reservedBytes()).isEqualTo(16 * MIB);
    }
}
