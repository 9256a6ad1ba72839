package io.turnout.integrations.psim;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.engine.Engine;
import io.turnout.testsupport.RabbitMqNode;
import io.turnout.testsupport.SharedRabbitMq;
import io.turnout.transport.amqp.Amqp;
import io.turnout.transport.common.WireServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

class PsimRolesTest {
    private static final PsimEvent HELLO = PsimEvent.of("CAM", "1", "HELLO");

    @Test
    void onTurnout() throws Exception {
        try (Engine engine = Engine.start();
                WireServer server = WireServer.builder(engine)
                        .listen(Amqp.protocol(), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                        .start()) {
            check(server.address("amqp").getPort());
        }
    }

    @Test
    @Tag("interop")
    @ExtendWith(SharedRabbitMq.class)
    void onRabbitMq(RabbitMqNode node) throws Exception {
        check(node.amqpPort());
    }

    @Test
    void aCoreWithNoPortStaysOff() {
        for (PsimSettings settings : List.of(PsimSettings.OFF, settings(0, PsimEncoding.JSON))) {
            try (PsimCore core = PsimCore.start("ASUS", settings, command -> {})) {
                assertThat(core.isOn()).isFalse();
                assertThat(core.publish("ASUS", HELLO)).isFalse();
            }
        }
    }

    private static void check(int port) throws Exception {
        BlockingQueue<PsimEvent> toAsus = new LinkedBlockingQueue<>();
        BlockingQueue<PsimEvent> toDell = new LinkedBlockingQueue<>();
        BlockingQueue<PsimEvent> runs = new LinkedBlockingQueue<>();
        BlockingQueue<PsimEvent> ofFirst = new LinkedBlockingQueue<>();
        BlockingQueue<BusException> errors = new LinkedBlockingQueue<>();
        BusSettings broker =
                BusSettings.of("amqp://guest:guest@127.0.0.1:" + port).withErrorHandler(errors::add);
        try (PsimCore asus = PsimCore.start("ASUS", settings(port, PsimEncoding.TEXT), toAsus::add);
                PsimCore dell = PsimCore.start("DELL", settings(port, PsimEncoding.JSON), toDell::add);
                PsimClient client = PsimClient.connect(broker);
                BrokerConnection raw = BrokerConnection.open(broker)) {
            client.subscribe("*", "*", "RUN", runs::add);
            client.subscribe("MACRO", "1", "*", ofFirst::add);

            PsimEvent withParams = new PsimEvent("MACRO", "1", "RUN", Map.of("test1", "+++"));
            assertThat(asus.publish("DELL", withParams)).isFalse();
            asus.publish("ASUS", HELLO);
            asus.publish("ASUS", PsimEvent.of("MACRO", "1.2", "RUN"));
            assertThat(next(runs).id()).isEqualTo("1.2");
            raw.send(Message.of(Destination.topic("psim.event.CAM.1.RUN"), "CAM|1|2|RUN"));
            raw.send(Message.of(Destination.topic("psim.event.MACRO.1.3.RUN"), "MACRO|1.3|RUN")
                    .with(p -> p.contentType("application/json")));
            assertThat(next(errors)).hasMessageContaining("3 bars");
            assertThat(next(runs).id()).isEqualTo("1.3");
            dell.publish("DELL", withParams);
            assertThat(next(runs)).isEqualTo(withParams);
            assertThat(next(ofFirst)).isEqualTo(withParams);

            client.send("asus", PsimEvent.of("CAM", "1", "MISSPELT"), PsimEncoding.TEXT);
            client.send("ASUS", HELLO, PsimEncoding.TEXT);
            client.send("DELL", withParams, PsimEncoding.JSON);
            assertThat(next(toAsus)).isEqualTo(HELLO);
            assertThat(next(toDell)).isEqualTo(withParams);
        }
    }

    private static PsimSettings settings(int port, PsimEncoding encoding) {
        return new PsimSettings("127.0.0.1", port, "guest", "guest", encoding);
    }

    private static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
        return requireNonNull(queue.poll(30, TimeUnit.SECONDS), "nothing arrived");
    }
}
