package io.turnout.benchmarks.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.benchmarks.table.Figure.Missing;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class AttemptTest {
    @Test
    void aFailureBecomesAFigure() {
        Figure figure = Attempt.<Figure>within(
                Duration.ofMinutes(1),
                () -> {
                    throw new IOException("refused");
                },
                missing -> missing);

        assertThat(figure).isEqualTo(Missing.FAILED);
    }

    @Test
    void aContestantThatHangsIsEnded() throws IOException {
        Process contestant = new ProcessBuilder("sleep", "60").start();

        Object outcome = Attempt.<Object>within(Duration.ofMillis(1), contestant::waitFor, missing -> missing);

        assertThat(outcome).isEqualTo(Missing.TIMED_OUT);
        assertThat(contestant.isAlive()).isFalse();
    }
}
