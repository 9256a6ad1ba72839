package io.turnout.benchmarks.table;

import io.turnout.benchmarks.wire.WireSuite;
import java.util.ArrayList;
import java.util.List;

/** What {@code turnout bench} runs. Progress goes to standard error and the table to standard output. */
public final class Bench {
    private Bench() {}

    /** Runs the lines that the words select; all of them, given none. */
    public static void main(String[] words) {
        Selection selection = new Selection(List.of(words));
        List<Line> lines = new ArrayList<>(new JmhSuite().run(selection));
        lines.addAll(WireSuite.run(selection));
        if (lines.isEmpty()) {
            System.err.printf(
                    "turnout: no benchmark is named '%s'; the areas are %s and wire%n",
                    String.join(" ", words), String.join(", ", new JmhSuite().areas()));
            System.exit(2);
        }
        System.out.printf(
                "Java %s, %s %s, %d cores. A ratio above 1 is in Turnout's favour.%n%n",
                Runtime.version(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors());
        System.out.print(Table.of(lines));
        System.exit(lines.stream().anyMatch(Line::failed) ? 1 : 0);
    }
}
