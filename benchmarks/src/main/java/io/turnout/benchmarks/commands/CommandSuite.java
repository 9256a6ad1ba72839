package io.turnout.benchmarks.commands;

import io.turnout.benchmarks.ServerJar;
import io.turnout.benchmarks.matching.Workload;
import io.turnout.benchmarks.table.Attempt;
import io.turnout.benchmarks.table.Figure;
import io.turnout.benchmarks.table.Line;
import io.turnout.benchmarks.table.Progress;
import io.turnout.benchmarks.table.Results;
import io.turnout.benchmarks.table.Selection;
import io.turnout.testsupport.Program;
import io.turnout.testsupport.Scratch;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times {@code route} and {@code replay} on a file of events, from the JVM's start to its end, and counts their output. */
public final class CommandSuite {
    private static final Duration LIMIT = Duration.ofSeconds(60);
    private static final String PATTERN = "plant.line07.#";

    private final int events;
    private final Path file;
    private final Path journal;
    private final Path output;

    private CommandSuite(int events, Path directory) {
        this.events = events;
        file = directory.resolve("events.jsonl");
        journal = directory.resolve("journal");
        output = directory.resolve("output.jsonl");
    }

    /** Measures the lines that were asked for. */
    public static void run(Selection selection, Results results) {
        for (int events : List.of(200_000, 2_000_000)) {
            try (Scratch scratch = Scratch.create()) {
                CommandSuite suite = new CommandSuite(events, scratch.path());
                suite.line(selection, results, "`route` by a pattern", suite::route);
                suite.line(selection, results, "`route --data`", suite::record);
                suite.line(selection, results, "`replay`", suite::replay);
            }
        }
    }

    private void line(Selection selection, Results results, String name, Callable<Figure> command) {
        String work = "command line: %s, %,d events".formatted(name, events);
        if (selection.includes(work)) {
            Figure figure = Attempt.within(LIMIT, command, missing -> missing);
            Progress.say(work + ": " + figure);
            results.put(new Line(work, figure, List.of(), 0, true));
        }
    }

    private Figure route() throws IOException {
        long matching =
                keys().filter(key -> key.startsWith(PATTERN.replace("#", ""))).count();
        return time(matching, "route", file(), "--pattern", PATTERN);
    }

    private Figure record() throws IOException {
        return time(0, "route", file(), "--quiet", "--data", journal);
    }

    private Figure replay() throws IOException {
        if (Files.notExists(journal)) {
            record();
        }
        return time(events, "replay", journal);
    }

    private Figure time(long expectedLines, Object... arguments) throws IOException {
        List<Object> command = new ArrayList<>(List.of("sh", "-c", "exec \"$@\" >\"$0\"", output));
        command.addAll(ServerJar.command(arguments));
        long start = System.nanoTime();
        Program.start(command.toArray()).output();
        double rate = events * 1e9 / (System.nanoTime() - start);
        try (Stream<String> lines = Files.lines(output)) {
            long printed = lines.count();
            if (printed != expectedLines) {
                throw new IOException("printed " + printed + " events in place of " + expectedLines);
            }
        }
        return new Figure.Score(rate, "/s", Double.NaN);
    }

    private Path file() throws IOException {
        if (Files.notExists(file)) {
            try (Writer out = Files.newBufferedWriter(file)) {
                for (String key : (Iterable<String>) keys()::iterator) {
                    out.write("{\"key\":\"" + key + "\",\"contentType\":\"text/plain\",\"body\":\"" + "x".repeat(64));
                    out.write("\"}\n");
                }
            }
        }
        return file;
    }

    private Stream<String> keys() {
        return IntStream.range(0, events).mapToObj(Workload::key);
    }
}
