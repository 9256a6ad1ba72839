package io.turnout.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TurnoutTest {
    @Test
    void theDemoDeliversAndReplaysTheFlights() {
        assertThat(Run.of("demo").output().replaceAll(" +", " "))
                .contains("flight.SFO.# 388 flights", "flight.*.*.verylate 296 flights", "#.ORD.# 2,255 flights")
                .contains(
                        "events a second", "bytes allocated per event", "p99", "The replay equals what was delivered");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rout                                  | Usage: turnout
            journal                               | say info, verify or salvage
            route                                 | Missing required parameter
            serve --memory --data d               | exclude each other
            serve --amqp off --stomp off --http off | nothing to serve
            serve --amqp 127.0.0.1                | is not HOST:PORT
            send 127.0.0.1 70000 x k b            | is not a port
            send 127.0.0.1 1 x k b --cert c       | go together
            send 127.0.0.1 1 x k \uFFFD           | LC_ALL
            replay d --speed 0                    | above 0
            replay d --from 2001-01-01T00:00:00   | with its zone
            replay d --from yesterday             | is not a sequence
            replay d --into amqp://127.0.0.1:     | the URL must be
            replay d --into stomp://127.0.0.1:1   | the URL must be
            replay d --ca-cert c                  | amqps
            """)
    void misuseExitsWithTwo(String arguments, String message) {
        Run run = Run.of((Object[]) arguments.split(" "));
        assertThat(run.exitsWith(2)).contains(message);
        assertThat(run.stdout()).isEmpty();
    }

    @Test
    void aMissingInputIsOneLineAndCreatesNothing(@TempDir Path directory) {
        Path missing = directory.resolve("missing");
        assertThat(Run.of("route", missing, "--data", directory.resolve("j")).exitsWith(1))
                .hasLineCount(1)
                .contains("missing");
        assertThat(Run.of("replay", missing).exitsWith(1)).hasLineCount(1).contains("missing");
        assertThat(Run.of("serve", "--config", missing).exitsWith(1))
                .hasLineCount(1)
                .contains("missing: no such file");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void everyCommandHasHelp() {
        assertThat(Run.of("--help").output())
                .contains("demo", "serve", "listen", "send", "route", "replay", "journal", "bench");
        assertThat(Run.of("journal", "verify", "--help").output()).contains("turnout journal verify");
        assertThat(Run.of("send", "--help").output()).contains("HOST PORT EXCHANGE", "$TURNOUT_PASSWORD");
    }
}
