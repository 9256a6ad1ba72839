package io.turnout.server.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.server.Endpoint;
import io.turnout.server.TurnoutServer;
import io.turnout.server.api.Api;
import io.turnout.server.security.Clients.Stomp;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The times here are all least times, which a slow machine only makes easier. */
class GuessingTest {
    private TurnoutServer server;
    private int port;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        server = Clients.serve(directory, """
                limits.handshake-time = "1h"
                http.listen = "0"
                user = [{ name = "ann", password = "hunter2", tags = ["management"] }, { name = "bob", password = "hunter3" }]
                """);
        port = server.address(Endpoint.STOMP).getPort();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void afterFailuresEvenTheRightPasswordWaitsOnEveryProtocol() throws Exception {
        try (Logs logs = new Logs()) {
            long start = System.nanoTime();
            fail(5);
            Clients.amqp(server.address(Endpoint.AMQP).getPort(), "ann", "hunter2")
                    .newConnection()
                    .close();
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(499));
            assertThat(logs.text())
                    .contains("refused a login by password from /127.0.0.1")
                    .doesNotContain("hunter");
        }
    }

    @Test
    void failuresOverHttpStandInTheSameLine() throws IOException {
        int http = server.address(Endpoint.HTTP).getPort();
        long start = System.nanoTime();
        for (int i = 0; i < 5; i++) {
            assertThat(new Api(http, "ann", "hunter").status("whoami")).isEqualTo(401);
        }
        fail(1);
        assertThat(new Api(http, "ann", "hunter2").status("whoami")).isEqualTo(200);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(999));
    }

    @Test
    void whatAClientSendsBehindAWaitingLoginIsKept() throws IOException {
        fail(5);
        try (Stomp eager = Stomp.logIn(port, "ann", "hunter2")) {
            eager.send("SEND\ndestination:/topic/t\nreceipt:r\n\n" + "x".repeat(30_000));
            assertThat(eager.read()).startsWith("CONNECTED");
            assertThat(eager.read()).startsWith("RECEIPT");
        }
    }

    @Test
    void parallelGuessesShareOneLineThatOtherUsersDoNotStandIn() throws IOException {
        Stomp[] guesses = new Stomp[300]; // more than the test's time limit would let through
        for (int i = 0; i < guesses.length; i++) {
            guesses[i] = Stomp.logIn(port, "ann", "hunter");
        }
        try (Stomp bob = Stomp.logIn(port, "bob", "hunter3")) {
            assertThat(bob.read()).startsWith("CONNECTED");
        }
        int answered = 0;
        for (Stomp guess : guesses) {
            answered += Math.min(1, guess.socket().getInputStream().available());
            guess.close();
        }
        assertThat(answered).isBetween(1, 250);
    }

    private void fail(int times) throws IOException {
        for (int i = 0; i < times; i++) {
            try (Stomp guess = Stomp.logIn(port, "ann", "hunter")) {
                assertThat(guess.read())
                        .startsWith("ERROR")
                        .contains("ACCESS_REFUSED")
                        .doesNotContain("hunter");
            }
        }
    }
}
