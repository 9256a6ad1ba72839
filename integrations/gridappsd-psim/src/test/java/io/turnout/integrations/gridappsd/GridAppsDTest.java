package io.turnout.integrations.gridappsd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.bus.BusSettings;
import io.turnout.bus.BusTimeoutException;
import io.turnout.bus.embedded.EmbeddedBus;
import io.turnout.engine.Engine;
import io.turnout.testsupport.ActiveMqNode;
import io.turnout.transport.common.WireServer;
import io.turnout.transport.stomp.Stomp;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One application, in process and over STOMP. */
class GridAppsDTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Test
    void inProcess() throws Exception {
        try (Engine engine = Engine.start()) {
            String address = EmbeddedBus.register("grid", engine);
            converse(address, address);
        }
    }

    @Test
    void overStompAndBetweenTheTwo() throws Exception {
        try (Engine engine = Engine.start();
                WireServer server = WireServer.builder(engine)
                        .listen(Stomp.protocol(), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                        .start()) {
            String stomp =
                    "stomp://guest:guest@127.0.0.1:" + server.address("stomp").getPort();
            String embedded = EmbeddedBus.register("grid", engine);
            converse(embedded, stomp);
            converse(stomp, stomp);
            converse(stomp, embedded);
        }
    }

    @Test
    @Tag("interop")
    void onActiveMq() throws Exception {
        try (ActiveMqNode node = ActiveMqNode.start()) {
            String address = "stomp://system:manager@127.0.0.1:" + node.stompPort();
            converse(address, address);
        }
    }

    private static void converse(String platformAddress, String applicationAddress) throws Exception {
        try (GridAppsD platform =
                        GridAppsD.connect(BusSettings.of(platformAddress).withErrorHandler(error -> {}));
                GridAppsD application = GridAppsD.connect(applicationAddress)) {
            platform.serve(Topics.REQUEST_POWERGRID_DATA, request -> switch (request.path("requestType")
                    .asText()) {
                case "QUERY_MODEL_NAMES" -> Map.of("data", Map.of("modelNames", List.of("ieee13")));
                case "PLAIN" -> "not JSON";
                default -> throw new IllegalArgumentException("unknown request");
            });
            platform.subscribe(
                    Topics.simulationInputTopic("7"),
                    input -> platform.send(Topics.simulationOutputTopic("7"), Map.of("got", input.body())));
            CompletableFuture<GridMessage> output = new CompletableFuture<>();
            application.subscribe(Topics.FNCS_BASE_OUTPUT_TOPIC + ".>", output::complete);

            String query = "{\"requestType\": \"QUERY_MODEL_NAMES\", \"resultFormat\": \"JSON\"}";
            assertThat(application
                            .getResponse(Topics.BLAZEGRAPH, query, PATIENCE)
                            .at("/data/modelNames/0")
                            .asText())
                    .isEqualTo("ieee13");
            assertThat(application
                            .getResponse(Topics.BLAZEGRAPH, Map.of("requestType", "PLAIN"), PATIENCE)
                            .asText())
                    .isEqualTo("not JSON");
            assertThat(application
                            .getResponse(Topics.BLAZEGRAPH, Map.of(), PATIENCE)
                            .at("/error/message")
                            .asText())
                    .isEqualTo("unknown request");
            assertThatThrownBy(() -> application.getResponse(Topics.TIMESERIES, Map.of(), Duration.ofMillis(50)))
                    .isInstanceOf(BusTimeoutException.class)
                    .hasMessageContaining("timeseries");

            application.send(Topics.simulationInputTopic("7"), Map.of("command", "pause"));
            GridMessage message = output.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertThat(message.channel()).isEqualTo(Topics.simulationOutputTopic("7"));
            assertThat(message.body().at("/got/command").asText()).isEqualTo("pause");
        }
    }
}
