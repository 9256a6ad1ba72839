package io.turnout.benchmarks.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.benchmarks.table.Figure.Missing;
import io.turnout.benchmarks.table.Figure.Score;
import io.turnout.benchmarks.table.Line.Peer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsTest {
    @Test
    void theReportHoldsEachFigureAsSoonAsItIsKnownAndCountsMissesAndFailures(@TempDir Path report) {
        Results results = new Results(report);
        results.put(line("wire, AMQP: transient", Missing.NOT_RUN));
        results.put(line("matching: keys", Missing.TIMED_OUT));
        assertThat(report.resolve("table.md")).content().contains("not run", "timed out", "With a miss: 0.");

        results.put(line("wire, AMQP: transient", new Score(200, "/s", 0)));

        assertThat(report.resolve("table.md"))
                .content()
                .doesNotContain("not run")
                .contains("Lines: 2. With a miss: 1. With a contestant that failed: 1.")
                .containsSubsequence("### Matching", "| Keys", "### Wire, AMQP", "| Transient", "0.50x | 1x MISSED");
    }

    private static Line line(String work, Figure peer) {
        return new Line(work, new Score(100, "/s", 0), List.of(new Peer("peer", peer, 0)), 1, false);
    }
}
