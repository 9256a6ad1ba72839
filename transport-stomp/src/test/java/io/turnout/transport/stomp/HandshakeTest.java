package io.turnout.transport.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.codec.stomp.StompCommand;
import io.turnout.transport.common.WireServer;
import io.turnout.transport.stomp.Peer.Frame;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class HandshakeTest extends ServerFixture {
    @Test
    void agreesOnTheNewestCommonVersion() {
        assertThat(dial().connect().header("version")).isEqualTo("1.0");
        assertThat(dial().connect("accept-version:1.1,1.0,2.0").header("version"))
                .isEqualTo("1.1");
        assertThat(dial().connect("accept-version:1.0, 1.2").header("version")).isEqualTo("1.2");
        assertThat(dial().frame("CONNECT", "accept-version:2.0").error().header("version"))
                .isEqualTo("1.0,1.1,1.2");
    }

    @Test
    void refusesAWrongPasswordWithoutRepeatingIt() {
        Frame error = dial().frame("STOMP", "login:guest", "passcode:hunter2").error();
        assertThat(error.toString()).contains("ACCESS_REFUSED").doesNotContain("hunter2");
    }

    @Test
    void onlyVersion10MayPutASpaceBeforeItsCredentials() {
        assertThat(dial().connect("login: guest", "passcode: guest").command()).isEqualTo(StompCommand.CONNECTED);
        assertThat(dial().connect("accept-version:1.1", "login: guest", "passcode: guest")
                        .command())
                .isEqualTo(StompCommand.ERROR);
    }

    @Test
    void takesNothingBeforeConnect() {
        assertThat(dial().frame("SEND", "destination:/queue/a").error().body()).contains("must be CONNECT");
        assertThat(dial().frame("CONNECT", "content-length:1000000").error().body())
                .contains("limit of 1024");
    }

    @Test
    void anyHostServesUntilThereAreSeveral() {
        assertThat(dial().connect("host:10.1.2.3").command()).isEqualTo(StompCommand.CONNECTED);

        engine.virtualHost("other");
        assertThat(dial().frame("CONNECT", "host:10.1.2.3").error().body()).contains("10.1.2.3");
        Peer other = client("host:other").subscribe("1", "/topic/t");
        client("host:/").send("/topic/t", "default");
        assertThat(other.send("/topic/t", "own").drain()).containsExactly("own");
    }

    @Test
    void aDefaultVirtualHostTakesUnknownNames() throws IOException {
        engine.virtualHost("other");
        try (WireServer second = WireServer.builder(engine)
                        .listen(Stomp.builder().defaultVirtualHost("other").protocol(), ANY_PORT)
                        .start();
                Peer peer = new Peer(second.address("stomp"))) {
            Peer subscriber = client("host:other").subscribe("1", "/topic/t");
            peer.connect("host:10.1.2.3");
            peer.send("/topic/t", "arrived");
            assertThat(subscriber.message().body()).isEqualTo("arrived");
        }
    }

    @Test
    void lineEndsAloneKeepAConnectionUpBothWays() throws IOException {
        Peer peer = dial();
        assertThat(peer.connect("accept-version:1.2", "heart-beat:1000,200").header("heart-beat"))
                .isEqualTo("200,1000");
        for (long end = System.nanoTime() + 2_500_000_000L; System.nanoTime() - end < 0; peer.raw("\r\n")) {
            assertThat(peer.socket.getInputStream().read()).isEqualTo('\n');
        }
        peer.send("/topic/t", "still here");
    }

    @Test
    void aSilentClientIsDroppedAndItsMessageRequeued() {
        Peer silent = client("accept-version:1.2", "heart-beat:500,0").subscribe("1", "/queue/q", "ack:client");
        assertThat(silent.send("/queue/q", "job").message().body()).isEqualTo("job");
        assertThat(client().subscribe("1", "/queue/q").message().header("redelivered"))
                .isEqualTo("true");
    }

    @Test
    void disconnectIsAnsweredAfterAllEarlierFrames() {
        Peer peer = client().raw("SEND\ndestination:/queue/q\nreceipt:1\n\nlast\0DISCONNECT\nreceipt:2\n\n\0junk");
        assertThat(List.of(peer.read(), peer.read()))
                .map(frame -> frame.header("receipt-id"))
                .containsExactly("1", "2");
        assertThat(peer.read()).isNull();
        assertThat(client().subscribe("1", "/queue/q").drain()).containsExactly("last");
    }

    @Test
    void saysWhyWhenTheServerStops() {
        Peer peer = client();
        server.close();
        assertThat(peer.error().body()).contains("the server is stopping");
    }
}
