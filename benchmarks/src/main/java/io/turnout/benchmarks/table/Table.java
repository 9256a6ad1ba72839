package io.turnout.benchmarks.table;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.joining;

import io.turnout.benchmarks.table.Figure.Score;
import io.turnout.benchmarks.table.Line.Peer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Lays lines out as a Markdown table that also reads well in a terminal. The best peer comes first. */
final class Table {
    private static final List<String> HEADINGS =
            List.of("Work", "Turnout", "B/event", "Peer", "Its figure", "Ratio", "Target");
    private static final List<String> LEFT_ALIGNED = List.of("Work", "Peer", "Target");

    private Table() {}

    static String of(List<Line> lines) {
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        lines.forEach(line -> rows.addAll(rowsOf(line)));
        List<Integer> widths = IntStream.range(0, HEADINGS.size())
                .mapToObj(column -> Collections.max(
                        rows.stream().map(row -> row.get(column).length()).toList()))
                .toList();
        rows.add(1, widths.stream().map("-"::repeat).toList());
        return rows.stream().map(row -> format(row, widths)).collect(joining());
    }

    private static List<List<String>> rowsOf(Line line) {
        String turnout = line.turnout().toString();
        if (line.peers().isEmpty()) {
            return List.of(List.of(line.work(), turnout, bytes(line), "", "", "", ""));
        }
        List<Peer> bestFirst = line.peers().stream()
                .sorted(comparingDouble(peer -> ratio(line, peer))) // NaN sorts last
                .toList();
        List<List<String>> rows = new ArrayList<>();
        for (Peer peer : bestFirst) {
            boolean best = rows.isEmpty();
            double ratio = ratio(line, peer);
            rows.add(List.of(
                    best ? line.work() : "",
                    best ? turnout : "",
                    best ? bytes(line) : "",
                    peer.name(),
                    peer.figure().toString(),
                    Double.isNaN(ratio) ? "" : roundedDown(ratio) + "x",
                    verdict(ratio, Math.max(peer.target(), best ? line.target() : 0))));
        }
        return rows;
    }

    private static double ratio(Line line, Peer peer) {
        return line.turnout() instanceof Score ours && peer.figure() instanceof Score theirs
                ? ours.ratioTo(theirs)
                : Double.NaN;
    }

    /** A near miss must not be printed as the target itself. */
    private static BigDecimal roundedDown(double ratio) {
        return BigDecimal.valueOf(ratio).setScale(ratio < 10 ? 2 : 1, RoundingMode.DOWN);
    }

    private static String verdict(double ratio, double target) {
        if (target == 0) {
            return "";
        }
        String times = BigDecimal.valueOf(target).stripTrailingZeros().toPlainString() + "x";
        return Double.isNaN(ratio) ? times : times + (ratio >= target ? " met" : " MISSED");
    }

    private static String bytes(Line line) {
        if (!(line.turnout() instanceof Score score) || Double.isNaN(score.bytesPerEvent())) {
            return "";
        }
        String bytes = String.format(Locale.ROOT, score.bytesPerEvent() < 10 ? "%.3f" : "%,.0f", score.bytesPerEvent());
        return line.allocatedTooMuch() ? bytes + " MISSED" : bytes;
    }

    private static String format(List<String> row, List<Integer> widths) {
        return IntStream.range(0, row.size())
                .mapToObj(column -> {
                    String cell = row.get(column);
                    String padding = " ".repeat(widths.get(column) - cell.length());
                    return LEFT_ALIGNED.contains(HEADINGS.get(column)) ? cell + padding : padding + cell;
                })
                .collect(joining(" | ", "| ", " |\n"));
    }
}
