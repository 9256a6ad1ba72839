package io.turnout.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.notation.Addresses;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BrokerCommandsTest extends BrokerCommandsContract {
    @AutoClose
    private final TurnoutServer server = TurnoutServer.start(new ServerSettings()
            .inMemory()
            .listen(Endpoint.AMQP, Addresses.loopback(0))
            .listen(Endpoint.STOMP, Addresses.loopback(0)));

    @Override
    int port() {
        return server.address(Endpoint.AMQP).getPort();
    }

    @Test
    void thePortOfAnotherProtocolIsSaidToBeOne() {
        int stomp = server.address(Endpoint.STOMP).getPort();
        assertThat(Run.of("send", "127.0.0.1", stomp, "amq.topic", "k", "b").exitsWith(1))
                .hasLineCount(1)
                .contains(":" + stomp, "not AMQP 0-9-1");
    }

    @Test
    void aMissingPemFileIsSaidToBeMissing() {
        assertThat(Run.of("send", "127.0.0.1", port(), "e", "k", "b", "--ca-cert=absent.pem")
                        .exitsWith(1))
                .contains("absent.pem: no such file");
        assertThat(Run.of("send", "127.0.0.1", port(), "e", "k", "b", "--cert=pom.xml", "--cert-key=absent.key")
                        .exitsWith(1))
                .contains("absent.key: no such file");
    }

    @Test
    void anArgumentTooLongForAmqpIsNamed() {
        String longest = "é".repeat(127) + "k";
        String tooLong = longest + "k";
        Run.of("send", "127.0.0.1", port(), "amq.topic", longest, "b").output();
        assertThat(Run.of("send", "127.0.0.1", port(), "amq.topic", tooLong, "b")
                        .exitsWith(2))
                .contains("KEY", "256 bytes, and the limit is 255");
        assertThat(Run.of("listen", "127.0.0.1", port(), tooLong, "k").exitsWith(2))
                .contains("EXCHANGE", "255");
        assertThat(Run.of("listen", "127.0.0.1", port(), "e", "k", "--vhost", tooLong)
                        .exitsWith(2))
                .contains("--vhost", "255");
    }

    @Test
    void listenFailsWhenTheBrokerGoes() {
        Run listener = Run.of("listen", "127.0.0.1", port(), "amq.topic", "#").awaitPrinted("listening");
        server.close();
        assertThat(listener.exitsWith(1)).contains("lost 127.0.0.1:");
    }
}
