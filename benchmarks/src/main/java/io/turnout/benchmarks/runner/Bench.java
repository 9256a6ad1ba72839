package io.turnout.benchmarks.runner;

import io.turnout.benchmarks.bus.BridgeSuite;
import io.turnout.benchmarks.bus.RouterSuite;
import io.turnout.benchmarks.commands.CommandSuite;
import io.turnout.benchmarks.table.JmhSuite;
import io.turnout.benchmarks.table.Line;
import io.turnout.benchmarks.table.Results;
import io.turnout.benchmarks.table.Selection;
import io.turnout.benchmarks.wire.WireSuite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What {@code turnout bench} runs. Progress goes to standard error and the table to standard output. */
public final class Bench {
    private Bench() {}

    /** Runs the lines that the words select; all of them, given none. The property {@code report} names a directory. */
    public static void main(String[] words) throws IOException {
        System.setProperty("java.awt.headless", "true");
        String report = System.getProperty("report");
        Results results = new Results(report == null ? null : Files.createDirectories(Path.of(report)));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> finish(results))); // so also after Ctrl-C
        Selection selection = new Selection(List.of(words));
        WireSuite.run(selection, results);
        CommandSuite.run(selection, results);
        new JmhSuite().run(selection, results);
        RouterSuite.run(selection, results);
        BridgeSuite.run(selection, results);
        if (results.isEmpty()) {
            System.err.printf(
                    "turnout: no benchmark is named '%s'; the areas are %s%n",
                    String.join(" ", words), String.join(", ", Results.AREAS));
            System.exit(2);
        }
        System.exit(results.count(Line::failed) > 0 ? 1 : 0);
    }

    private static void finish(Results results) {
        if (!results.isEmpty()) {
            System.out.print(results.text());
        }
        try {
            results.drawCharts();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
