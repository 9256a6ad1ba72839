package io.turnout.benchmarks.table;

import static java.util.stream.Collectors.joining;

import io.turnout.benchmarks.table.Figure.Score;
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
    private static final String MISSED = " MISSED";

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
        List<List<String>> rows = new ArrayList<>();
        for (Line.Standing standing : line.standings()) {
            rows.add(List.of(
                    "",
                    "",
                    "",
                    standing.peer().name(),
                    standing.peer().figure().toString(),
                    Double.isNaN(standing.ratio()) ? "" : roundedDown(standing.ratio()) + "x",
                    verdict(standing)));
        }
        List<String> first =
                new ArrayList<>(rows.isEmpty() ? Collections.nCopies(HEADINGS.size(), "") : rows.remove(0));
        first.set(0, line.name());
        first.set(1, line.turnout().toString());
        first.set(2, bytes(line));
        if (line.limit() > 0 && line.turnout() instanceof Score score) {
            first.set(6, "under " + new Score(line.limit(), score.unit(), 0) + (line.isOverLimit() ? MISSED : " met"));
        }
        rows.add(0, first);
        return rows;
    }

    /** A near miss must not be printed as the target itself. */
    private static BigDecimal roundedDown(double ratio) {
        return BigDecimal.valueOf(ratio).setScale(ratio < 10 ? 2 : 1, RoundingMode.DOWN);
    }

    private static String verdict(Line.Standing standing) {
        if (standing.target() == 0) {
            return "";
        }
        String times =
                BigDecimal.valueOf(standing.target()).stripTrailingZeros().toPlainString() + "x";
        return Double.isNaN(standing.ratio()) ? times : times + (standing.isMiss() ? MISSED : " met");
    }

    private static String bytes(Line line) {
        if (!(line.turnout() instanceof Score score) || Double.isNaN(score.bytesPerEvent())) {
            return "";
        }
        String bytes = String.format(Locale.ROOT, score.bytesPerEvent() < 10 ? "%.3f" : "%,.0f", score.bytesPerEvent());
        return line.allocatedTooMuch() ? bytes + MISSED : bytes;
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
