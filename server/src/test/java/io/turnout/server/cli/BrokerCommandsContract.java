package io.turnout.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.testsupport.Ports;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code listen}, {@code send} and {@code replay --into} do against any broker. The keys are Axxon PSIM's. */
abstract class BrokerCommandsContract {
    private static final String HOST = "127.0.0.1";

    abstract int port();

    @Test
    void listenersGetTheEventsThatTheirPatternsMatch() {
        String json =
                "{\"Type\":\"MACRO\",\"Id\":\"1\",\"Action\":\"RUN\",\"Params\":{\"test1\":\"+++\",\"test2\":\"000\"}}";
        try (Run all = listen("amq.topic", "psim.event.#", 2);
                Run runs = listen("amq.topic", "psim.event.*.*.RUN", 1)) {
            assertThat(run("send", "amq.topic", "psim.event.CAM.1.HELLO", "CAM|1|HELLO")
                            .exitsWith(0))
                    .isEmpty();
            run("send", "amq.topic", "psim.event.MACRO.1.RUN", json, "--content-type=application/json", "--header=a=Þ")
                    .output();

            assertThat(all.keys()).containsExactly("psim.event.CAM.1.HELLO", "psim.event.MACRO.1.RUN");
            assertThat(all.output())
                    .contains("\"contentType\":\"text/plain\",\"deliveryMode\":2,\"body\":\"CAM|1|HELLO\"");
            assertThat(runs.output())
                    .hasLineCount(1)
                    .contains(
                            "\"contentType\":\"application/json\",\"headers\":{\"a\":\"Þ\"}",
                            json.replace("\"", "\\\""));
        }
    }

    @Test
    void aCommandReachesOnlyTheExactComputerName() {
        try (Run core = listen("amq.direct", "psim.ASUS", 1)) {
            assertThat(run("send", "amq.direct", "psim.asus", "CAM|1|HELLO").exitsWith(0))
                    .contains("no queue took the message");
            assertThat(run("send", "amq.direct", "psim.ASUS", "@not-a-file", "--content-type=plain/text")
                            .exitsWith(0))
                    .isEmpty();
            assertThat(core.output()).contains("\"exchange\":\"amq.direct\"", "plain/text", "\"body\":\"@not-a-file\"");
        }
    }

    @Test
    void aRefusalIsOneLineInTheBrokersWords() {
        assertThat(run("send", "missing", "k", "b").exitsWith(1))
                .hasLineCount(1)
                .contains("404", "missing");
        assertThat(run("listen", "missing", "k").exitsWith(1)).hasLineCount(1).contains("404", "missing");
        assertThat(run("send", "amq.topic", "k", "b", "--vhost=nowhere").exitsWith(1))
                .hasLineCount(1)
                .contains("530", "nowhere");
        assertThat(run("send", "amq.topic", "k", "b", "--password=hunter2").exitsWith(1))
                .hasLineCount(1)
                .contains("ACCESS_REFUSED")
                .doesNotContain("hunter2");
        assertThat(Run.of("send", HOST, Ports.free(1)[0], "amq.topic", "k", "b").exitsWith(1))
                .contains("cannot connect to " + HOST);
    }

    @Test
    void replayPublishesAJournalWithItsProperties(@TempDir Path journal) {
        String content =
                "\"key\":\"replayed\",\"headers\":{\"n\":{\"$short\":7}},\"messageId\":\"m\",\"bodyBase64\":\"/w==\"}\n";
        String other = "{\"virtualHost\":\"shop\",\"key\":\"replayed\",\"body\":\"private\"}\n";
        Run.withInput(other + ("{" + content).repeat(1500), "route", "-", "--data", journal, "--quiet")
                .output();
        try (Run listener = listen("amq.topic", "replayed", 1500)) {
            assertThat(Run.of("replay", journal, "--into", "amqp://guest:guest@" + HOST + ":" + port() + "/")
                            .exitsWith(0))
                    .contains("1,500 events confirmed", "1 event of other virtual hosts left out");
            assertThat(listener.output().lines())
                    .hasSize(1500)
                    .allSatisfy(line -> assertThat(line).endsWith(content.strip()));
        }
    }

    @Test
    void replaySendsPrivateEventsOnlyIfAsked(@TempDir Path journal) {
        String events = """
                {"key":"withheld","body":"dead","private":true}
                {"key":"withheld","body":"live"}
                """;
        Run.withInput(events, "route", "-", "--data", journal, "--quiet").output();
        String url = "amqp://guest:guest@" + HOST + ":" + port() + "/";
        try (Run listener = listen("amq.topic", "withheld", 3)) {
            assertThat(Run.of("replay", journal, "--into", url).exitsWith(0))
                    .contains("1 event confirmed", "1 private event left out");
            Run.of("replay", journal, "--into", url, "--private").exitsWith(0);
            assertThat(listener.output()).containsSubsequence("live", "dead", "live");
        }
    }

    @Test
    void aMisplacedAddressIsQuotedWithoutItsPassword() {
        assertThat(Run.of("replay", "history", "amqp://ann:hunter2@" + HOST).exitsWith(2))
                .contains("@" + HOST)
                .doesNotContain("hunter2");
    }

    private Run listen(String exchange, String key, int count) {
        return run("listen", exchange, key, "--count=" + count).awaitPrinted("listening");
    }

    private Run run(String command, String... arguments) {
        return Run.of(Stream.concat(Stream.of(command, HOST, port()), Stream.of(arguments))
                .toArray());
    }
}
