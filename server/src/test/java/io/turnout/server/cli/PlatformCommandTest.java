package io.turnout.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.bus.vip.Agent;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.testsupport.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlatformCommandTest {
    @TempDir
    Path directory;

    @Test
    void enrolledAgentsOfTwoPlatformsReachEachOther() throws Exception {
        Path north = home("north", "");
        Path south = home("south", "bind-web-address = http://127.0.0.1:8080");
        assertThat(Run.of("platform", "--home", north, "--enrol", "app", "--enrol", "proxy.south")
                        .output())
                .contains("auth.json");
        Run.of("platform", "--home", south, "--enrol", "app", "--enrol", "proxy.north")
                .output();

        try (Run first = Run.of("platform", "--home", north).awaitPrinted("ready zmq=tcp://127.0.0.1:");
                Run second =
                        Run.of("platform", "--home", south, "--proxy", north).awaitPrinted("authentication on");
                Agent caller = Agent.connect(PlatformConfig.read(north).agent("app"));
                Agent callee = Agent.connect(PlatformConfig.read(south).agent("app"))) {
            callee.export("where", call -> callee.instance());

            assertThat(caller.callOn("south", "app", "where").asText()).isEqualTo("south");
            assertThat(second.errors()).contains("no effect here: bind-web-address");
            assertThat(Run.of("platform", "--home", north).exitsWith(1)).contains("cannot listen on");
            assertThat(first.errors()).isEmpty();
        }
    }

    @Test
    void anUnknownBusIsAnErrorThatListsTheKnownOnes() throws Exception {
        assertThat(Run.of("platform", "--home", home("site", "message-bus = kafka"))
                        .exitsWith(1))
                .contains("line 4: message-bus: unknown message-bus 'kafka'", "embedded, rmq, stomp, zmq");
    }

    private Path home(String instance, String line) throws IOException {
        Path home = Files.createDirectory(directory.resolve(instance));
        Files.writeString(
                home.resolve("config"),
                "[volttron]\ninstance-name = " + instance + "\nvip-address = tcp://127.0.0.1:" + Ports.free(1)[0] + "\n"
                        + line);
        return home;
    }
}
