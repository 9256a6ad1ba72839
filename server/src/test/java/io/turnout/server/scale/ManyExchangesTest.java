package io.turnout.server.scale;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.testsupport.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManyExchangesTest {
    @ParameterizedTest
    @ValueSource(strings = {"exchange", "virtualHost"})
    void routeRefusesMoreExchangesThanFitAndKeepsWhatCameBefore(String field, @TempDir Path directory)
            throws IOException {
        String line = "{\"" + field + "\":\"" + "x".repeat(240) + "%d\",\"key\":\"k\",\"body\":\"\"}";
        Iterable<String> lines =
                IntStream.range(0, SmallHeap.LONG ? 710_000 : 71_000).mapToObj(line::formatted)::iterator;
        Path file = Files.write(directory.resolve("events.jsonl"), lines);
        Path data = directory.resolve("data");

        try (Program route = SmallHeap.turnout(256, "route", file, "--quiet", "--data", data)) {
            Program.Result result = route.result();
            assertThat(result.stderr()).containsPattern("line \\d+: more than the limit of [\\d,]+ exchanges.*-Xmx");
            assertThat(result.exitCode()).isOne();

            String kept = result.stderr().replaceFirst("(?s).*with ([\\d,]+) events journalled.*", "$1");
            try (Program replay = SmallHeap.turnout(256, "replay", data)) {
                assertThat(replay.output().lines()).hasSize(Integer.parseInt(kept.replace(",", "")));
            }
        }
    }
}
