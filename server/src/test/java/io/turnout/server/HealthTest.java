package io.turnout.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.turnout.server.api.Api;
import io.turnout.server.notation.Addresses;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HealthTest {
    @AutoClose
    private final TurnoutServer server = TurnoutServer.start(new ServerSettings()
            .inMemory()
            .queueMemoryBytes(1 << 20)
            .listen(Endpoint.AMQP, Addresses.loopback(0))
            .listen(Endpoint.STOMP, null)
            .listen(Endpoint.HTTP, Addresses.loopback(0)));

    private final Api api = Api.guest(server.address(Endpoint.HTTP).getPort());

    @Test
    void failsWhileTheBrokersThreadIsStuck() throws Exception {
        CompletableFuture<Boolean> freed = new CompletableFuture<>();
        CompletableFuture<Boolean> stuck = server.loop().submit(broker -> freed.join());
        try {
            assertThat(health()).isEqualTo(503);
        } finally {
            freed.complete(true);
        }

        stuck.get();
        assertThat(health()).isEqualTo(200);
    }

    @Test
    void fullQueuesAreAnAlarmButNoReasonForARestart() throws Exception {
        api.call("PUT", "queues/%2F/q", "");
        String publish = "exchanges/%2F/amq.default/publish";
        String message = "{'routing_key':'q','payload_encoding':'string','payload':'" + "x".repeat(200_000) + "'}";

        await().atMost(Duration.ofMinutes(1))
                .until(() -> api.send("POST", publish, message).statusCode() == 503);

        assertThat(api.send("GET", "health/checks/alarms", "").body()).contains("failed", "memory");
        assertThat(api.get("nodes").path(0).path("mem_alarm").asBoolean()).isTrue();
        assertThat(health()).isEqualTo(200);
        api.call("DELETE", "queues/%2F/q/contents", "");
        await().atMost(Duration.ofMinutes(1)).until(() -> api.status("health/checks/alarms") == 200);
    }

    private int health() {
        return api.page("/health").statusCode();
    }
}
