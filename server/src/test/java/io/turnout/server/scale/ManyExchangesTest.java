package io.turnout.server.scale;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.testsupport.Program;
import io.turnout.testsupport.Scale;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManyExchangesTest {
    @ParameterizedTest
    @ValueSource(strings = {"exchange", "virtualHost"})
    void routeRefusesMoreExchangesThanFitAndKeepsWhatCameBefore(String field, @TempDir Path directory)
            throws IOException {
        String line = "{\"" + field + "\":\"" + "x".repeat(240) + "%d\",\"key\":\"k\",\"body\":\"\"}";
        Path file = directory.resolve("events.jsonl");
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int i = 0; i < Scale.of(71_000, 71_000); i++) {
                out.write(line.formatted(i) + "\n");
            }
        }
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
