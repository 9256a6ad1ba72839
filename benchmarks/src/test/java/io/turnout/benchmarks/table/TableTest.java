package io.turnout.benchmarks.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.benchmarks.table.Figure.Missing;
import io.turnout.benchmarks.table.Figure.Score;
import io.turnout.benchmarks.table.Line.Peer;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
    @Test
    void theTargetIsHeldAgainstTheBestPeerAndANearMissIsAMiss() {
        Line cost = new Line(
                "area: match",
                new Score(50, "ns", 0.0004),
                List.of(
                        new Peer("slow", new Score(1234, "ns", 700), 0),
                        new Peer("quick", new Score(199.9, "ns", 500), 0)),
                4,
                false);
        Line rate = new Line(
                "area: wire",
                new Score(2_345_678, "/s", Double.NaN),
                List.of(
                        new Peer("absent", Missing.NOT_INSTALLED, 20),
                        new Peer("present", new Score(100_000, "/s", Double.NaN), 0)),
                10,
                false);

        assertThat(Table.of(List.of(cost, rate))).isEqualTo("""
                | Work  |      Turnout | B/event | Peer    |    Its figure | Ratio | Target    |
                | ----- | ------------ | ------- | ------- | ------------- | ----- | --------- |
                | Match |        50 ns |   0.000 | quick   |        200 ns | 3.99x | 4x MISSED |
                |       |              |         | slow    |      1,230 ns | 24.6x |           |
                | Wire  | 2,350,000 /s |         | present |    100,000 /s | 23.4x | 10x met   |
                |       |              |         | absent  | not installed |       | 20x       |
                """);
    }

    @Test
    void garbageIsAMissHoweverQuickTheWorkUnlessItIsByDesign() {
        List<Peer> peer = List.of(new Peer("peer", new Score(100, "ns", 700), 0));

        assertThat(Table.of(List.of(
                        new Line("area: limit", new Score(10, "ns", 0.01), peer, 2, false),
                        new Line("area: over", new Score(10, "ns", 0.011), peer, 2, false),
                        new Line("area: alone", new Score(10, "ns", 24), List.of(), 0, false),
                        new Line("area: bind", new Score(10, "ns", 900), peer, 2, true))))
                .isEqualTo("""
                        | Work  | Turnout |      B/event | Peer | Its figure | Ratio | Target |
                        | ----- | ------- | ------------ | ---- | ---------- | ----- | ------ |
                        | Limit |   10 ns |        0.010 | peer |     100 ns | 10.0x | 2x met |
                        | Over  |   10 ns | 0.011 MISSED | peer |     100 ns | 10.0x | 2x met |
                        | Alone |   10 ns |    24 MISSED |      |            |       |        |
                        | Bind  |   10 ns |          900 | peer |     100 ns | 10.0x | 2x met |
                        """);
    }

    @Test
    void aFigureAtItsLimitIsAMiss() {
        assertThat(Table.of(List.of(
                        new Line("area: seek", new Score(2.5e6, "ns", Double.NaN), List.of(), 0, true, 1e7),
                        new Line("area: heap", new Score(64, "MiB", Double.NaN), List.of(), 0, true, 64))))
                .isEqualTo("""
                        | Work | Turnout | B/event | Peer | Its figure | Ratio | Target              |
                        | ---- | ------- | ------- | ---- | ---------- | ----- | ------------------- |
                        | Seek |  2.5 ms |         |      |            |       | under 10 ms met     |
                        | Heap |  64 MiB |         |      |            |       | under 64 MiB MISSED |
                        """);
    }
}
