package io.turnout.server.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.testsupport.Program;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteAndReplayTest {
    private static final String DAYS = """
            {"key":"a","time":"2001-01-01T23:59:59Z","body":""}
            {"key":"b","time":"2001-01-02T00:00:00Z","body":"","exchange":"amq.direct"}
            {"key":"c","time":"2001-01-02T23:59:59.999Z","body":"","exchange":"mine","virtualHost":"shop"}
            {"key":"d","body":"","exchange":""}
            """;

    @TempDir
    static Path shared;

    private static Path flights;
    private static Path flightJournal;
    private static Path dayJournal;

    @TempDir
    Path directory;

    @BeforeAll
    static void journalTheSamples() throws IOException {
        flights = shared.resolve("flights.jsonl");
        try (InputStream in =
                new GZIPInputStream(Run.class.getResourceAsStream("/io/turnout/server/demo/flights.jsonl.gz"))) {
            Files.copy(in, flights);
        }
        flightJournal = shared.resolve("flights");
        dayJournal = shared.resolve("days");
        assertThat(Run.of("route", flights, "--data", flightJournal, "--quiet").output())
                .isEmpty();
        assertThat(Run.withInput(DAYS, "route", "-", "--data", dayJournal).keys())
                .containsExactly("a", "b", "c", "d");
    }

    @ParameterizedTest
    @CsvSource({"flight.SFO.#, 388", "flight.*.*.verylate, 296", "'#.ORD.#', 2255", "'#', 20000"})
    void replayPrintsWhatRoutePrinted(String pattern, int matches) {
        String routed = Run.of("route", flights, "--pattern", pattern).output();
        assertThat(routed).hasLineCount(matches);
        assertThat(Run.of("replay", flightJournal, "--pattern", pattern).output())
                .isEqualTo(routed);
    }

    @Test
    void anEventThatFitsTwoPatternsIsPrintedOnce() {
        assertThat(Run.withInput(DAYS, "route", "-", "--pattern", "b", "--pattern", "b.#", "--pattern", "d")
                        .keys())
                .containsExactly("b", "d");
    }

    @Test
    void whatReplayPrintsRouteReadsBack() {
        String first = Run.of("replay", dayJournal).output();
        Run.withInput(first, "route", "-", "--data", directory).output();
        assertThat(Run.of("replay", directory).output())
                .isEqualTo(first)
                .contains("\"virtualHost\":\"shop\",\"exchange\":\"mine\"");
    }

    @Test
    void aPrivateEventStaysPrivate() {
        Run.withInput(
                        "{\"private\":true,\"key\":\"a\",\"body\":\"\"}\n{\"key\":\"b\",\"body\":\"\"}",
                        "route",
                        "-",
                        "--data",
                        directory)
                .output();
        assertThat(Run.of("replay", directory).output())
                .containsOnlyOnce("private")
                .contains("\"private\":true,\"key\":\"a\"");
    }

    @ParameterizedTest
    @CsvSource({
        "--from=1 --to=2, bc",
        "--from=2001-01-02 --to=2001-01-02, bc",
        "--to=2001-01-02T01:00:00+01:00, ab",
        "--from=1d, d",
        "--vhost=shop, c",
        "--to=1 --speed=1000, ab"
    })
    void replayChoosesARange(String options, String keys) {
        Object[] arguments = Stream.concat(Stream.of("replay", dayJournal), Stream.of(options.split(" ")))
                .toArray();
        assertThat(String.join("", Run.of(arguments).keys())).isEqualTo(keys);
    }

    @ParameterizedTest
    @CsvSource({"2, 1", "10m, 1h", "2001-01-02, 2001-01-01"})
    void aRangeThatRunsBackwardsIsMisuse(String from, String to) {
        assertThat(Run.of("replay", dayJournal, "--from", from, "--to", to).exitsWith(2))
                .contains("--from is later than --to");
    }

    @ParameterizedTest
    @CsvSource({"exchange", "virtualHost"})
    void aNameThatNoJournalCouldHoldIsABadLine(String field) {
        String line = "{\"key\":\"\",\"body\":\"\",\"" + field + "\":\"\\ud800\"}";
        assertThat(Run.withInput(line, "route", "-").exitsWith(1)).contains("line 1", field, "surrogate");
    }

    @Test
    void messagesNameTheCauseInTheUsersTerms() {
        Run otherHost = Run.of("replay", dayJournal, "--vhost", "nope");
        assertThat(otherHost.exitsWith(0)).contains("none of 4 events was of virtual host 'nope'");
        assertThat(failingOutput("No space left", "replay", flightJournal).exitsWith(1))
                .matches("turnout: stopped at event \\d+: cannot write the output: No space left\\s*");
        InputStream gzip = Run.class.getResourceAsStream("/io/turnout/server/demo/flights.jsonl.gz");
        assertThat(new Run(gzip, new ByteArrayOutputStream(), "route", "-").exitsWith(1))
                .contains("line 1", "gzip");
    }

    @Test
    void routeEndsWhenItsJournalFails() throws IOException {
        Set<Thread> others = Thread.getAllStackTraces().keySet();
        Pipe input = Pipe.open();
        try (OutputStream keyboard = Channels.newOutputStream(input.sink())) {
            Run route = new Run(
                    Channels.newInputStream(input.source()),
                    new ByteArrayOutputStream(),
                    "route",
                    "-",
                    "--data",
                    directory);
            awaitSyncer(others).interrupt(); // which closes the file under the first sync
            type(keyboard, "lost");
            assertThat(route.exitsWith(1)).contains("turnout: sequence 0 will not reach the disk");
        }
    }

    private static Thread awaitSyncer(Set<Thread> others) {
        while (true) {
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (thread.getName().equals("turnout-journal-sync") && !others.contains(thread)) {
                    return thread;
                }
            }
            LockSupport.parkNanos(10_000_000);
        }
    }

    @Test
    void aBadLineStopsRouteAndKeepsWhatCameBefore() {
        String tooLong = "{\"key\":\"" + "k".repeat(256) + "\",\"body\":\"\"}\n";
        assertThat(Run.withInput(DAYS + tooLong + DAYS, "route", "-", "--data", directory)
                        .exitsWith(1))
                .contains("standard input, line 5: ", "255", "4 events journalled");
        assertThat(Run.of("replay", directory).keys()).containsExactly("a", "b", "c", "d");
    }

    @Test
    void routeAndFollowShowEachEventAsItComes() throws IOException {
        PipedOutputStream typed = new PipedOutputStream();
        Run route =
                new Run(new PipedInputStream(typed), new ByteArrayOutputStream(), "route", "-", "--data", directory);
        type(typed, "first");
        route.awaitPrinted("first");
        try (Run follow = Run.of("replay", directory, "--follow", "--pattern", "*")) {
            follow.awaitPrinted("first");
            type(typed, "second", "not.wanted");
            follow.awaitPrinted("second").close();
            assertThat(follow.keys()).containsExactly("first", "second");
        } finally {
            typed.close();
        }
        assertThat(route.keys()).hasSize(3);
    }

    @Test
    void sigtermWhileRouteWaitsForInputClosesTheJournal() throws IOException {
        try (Program route = Run.asProcess("route", "-", "--data", directory)) {
            type(route.process().getOutputStream(), "only");
            route.awaitLine("only");
            route.process().toHandle().destroy();
            assertThat(route.result().stderr()).contains("interrupted (stopped there, with 1 event journalled");
        }
        assertThat(Run.of("journal", "info", directory).output()).contains("closed cleanly");
    }

    @Test
    void aClosedPipeIsNoFailureAndCutsNoJournalShort() {
        assertThat(failingOutput("Broken pipe", "replay", flightJournal).exitsWith(0))
                .isEmpty();
        failingOutput("Broken pipe", "route", flights, "--data", directory).exitsWith(0);
        assertThat(Run.of("journal", "info", directory).output()).contains("20,000", "closed cleanly");
    }

    @Test
    void outputThatCannotBeWrittenIsAFailure() {
        assertThat(failingOutput("No space left", "replay", dayJournal).exitsWith(1))
                .contains("No space left");
        assertThat(failingOutput("No space left", "route", flights).exitsWith(1))
                .contains("No space left");
    }

    @Test
    void damageIsReportedAndTheRestCanBeSaved() throws IOException {
        Path journal = directory.resolve("journal");
        Path saved = directory.resolve("saved");
        for (String key : new String[] {"before", "victim", "after"}) {
            Run.withInput("{\"key\":\"" + key + "\",\"body\":\"body of " + key + "\"}", "route", "-", "--data", journal)
                    .output();
        }
        assertThat(Run.of("journal", "verify", journal).output()).startsWith("intact: 3 events");
        overwrite(journal, "body of victim");

        Run verify = Run.of("journal", "verify", journal);
        assertThat(verify.exitsWith(1)).contains("salvage");
        assertThat(verify.stdout()).contains("is damaged at byte", "still intact: 2 events");
        assertThat(Run.of("replay", journal).exitsWith(1)).contains("is damaged at byte");
        Run.of("journal", "salvage", journal, saved).output();
        assertThat(Run.of("replay", saved).keys()).containsExactly("before", "after");
    }

    private static void overwrite(Path journal, String text) throws IOException {
        try (Stream<Path> files = Files.walk(journal)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                try (InputStream in = Files.newInputStream(file);
                        RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
                    int at = new String(in.readNBytes(8 << 20), ISO_8859_1).indexOf(text);
                    if (at >= 0) {
                        bytes.seek(at);
                        bytes.write('!');
                    }
                }
            }
        }
    }

    private static void type(OutputStream out, String... keys) throws IOException {
        for (String key : keys) {
            out.write(("{\"key\":\"" + key + "\",\"body\":\"\"}\n").getBytes(UTF_8));
        }
        out.flush();
    }

    private static Run failingOutput(String message, Object... arguments) {
        OutputStream failing = new OutputStream() {
            @Override
            public void write(int unused) throws IOException {
                throw new IOException(message);
            }
        };
        return new Run(new ByteArrayInputStream(new byte[0]), failing, arguments);
    }
}
