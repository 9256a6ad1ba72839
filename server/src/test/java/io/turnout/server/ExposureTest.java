package io.turnout.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.server.security.Logs;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;

class ExposureTest {
    @Test
    void aPlainListenerIsAWarningOnlyBeyondLoopback() {
        try (Logs logs = new Logs()) {
            Exposure.check(new ServerSettings().listen(Endpoint.HTTP, new InetSocketAddress(0)));

            assertThat(logs.text())
                    .containsOnlyOnce("open to the network without TLS")
                    .contains("http on ");
        }
    }
}
