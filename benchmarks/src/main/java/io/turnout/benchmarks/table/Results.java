package io.turnout.benchmarks.table;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.turnout.benchmarks.Chart;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that has been measured so far. A report's table is rewritten with each figure, so a run cut short loses none. */
public final class Results {
    /** In the table's order. An area may have parts, named after a comma. */
    public static final List<String> AREAS =
            List.of("matching", "embedded", "codec", "journal", "wire", "start", "command line", "bus");

    private final Map<String, Line> lines = new LinkedHashMap<>();
    private final Map<Chart, Plot> plots = new EnumMap<>(Chart.class);
    private final @Nullable Path report;

    public Results(@Nullable Path report) {
        this.report = report;
    }

    /** Adds a line, or replaces the one of the same work. */
    public synchronized void put(Line line) {
        lines.put(line.work(), line);
        if (report != null) {
            try {
                Files.writeString(report.resolve("table.md"), text());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Puts a line's figures in a chart, with Turnout's under the given name. */
    public synchronized void plot(Chart chart, double x, String turnout, Line line) {
        Plot plot = plots.computeIfAbsent(chart, Plot::new);
        plot.add(turnout, x, line.turnout());
        line.peers().forEach(peer -> plot.add(peer.name(), x, peer.figure()));
    }

    public synchronized void drawCharts() throws IOException {
        for (var plot : plots.entrySet()) {
            if (report != null && !plot.getValue().isEmpty()) {
                plot.getValue().write(report.resolve(plot.getKey().fileName()));
            }
        }
    }

    public synchronized boolean isEmpty() {
        return lines.isEmpty();
    }

    public synchronized long count(Predicate<Line> test) {
        return lines.values().stream().filter(test).count();
    }

    public synchronized String text() {
        StringBuilder text = new StringBuilder("""
                Java %s, %s %s, %d cores; the run took %s. A ratio above 1 is in Turnout's favour.
                Lines: %d. With a miss: %d. With a contestant that failed: %d.
                """.formatted(
                        Runtime.version(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        Runtime.getRuntime().availableProcessors(),
                        Progress.elapsed(),
                        lines.size(),
                        count(Line::missed),
                        count(Line::failed)));
        if (Pace.BRIEF) {
            text.append("This run was brief, so its figures mean nothing.\n");
        }
        lines.values().stream()
                .sorted(comparingInt(line -> AREAS.indexOf(line.area().split(",", 2)[0])))
                .collect(groupingBy(Line::area, LinkedHashMap::new, toList()))
                .forEach((area, group) -> text.append("\n### ")
                        .append(Character.toUpperCase(area.charAt(0)))
                        .append(area.substring(1))
                        .append("\n\n")
                        .append(Table.of(group)));
        return text.toString();
    }
}
