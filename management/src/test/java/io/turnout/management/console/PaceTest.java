package io.turnout.management.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PaceTest {
    @Test
    void thePaceFollowsTheRecordingButSkipsLongPauses() {
        Pace pace = new Pace(10);
        assertThat(Stream.of(5000L, 6000L, 5990L, 3_600_000_000_000L).map(pace::dueNanos))
                .containsExactly(0L, 100L, 100L, 2_000_000_100L);
    }
}
