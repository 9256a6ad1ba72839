package io.turnout.bus.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.Subscription;
import io.turnout.bus.embedded.EmbeddedBus;
import io.turnout.engine.Engine;
import io.turnout.engine.properties.Property;
import io.turnout.testsupport.ActiveMqNode;
import io.turnout.testsupport.RabbitMqNode;
import io.turnout.testsupport.SharedRabbitMq;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Holds every plugin that has a broker to the contract, against each broker that it serves. */
class BrokerContractTest {
    @Nested
    class Embedded extends BrokerContract {
        @Override
        String address() {
            return EmbeddedBus.register(name, closing.add(Engine.start()));
        }

        @Test
        void whatAQueuesLastSubscriberLeavesGoesToTheNext() throws Exception {
            BrokerConnection bus = connect();
            CompletableFuture<Subscription> first = new CompletableFuture<>();
            Received<String> received = new Received<>();
            Subscription subscription = bus.subscribe(Source.queue(name), message -> {
                first.get().close();
                received.add(message.text());
            });
            List<String> sent = IntStream.range(0, 50).mapToObj(String::valueOf).toList();
            sent.forEach(text -> bus.send(Message.of(Destination.queue(name), text)));
            first.complete(subscription);
            assertThat(received.next()).isEqualTo("0");

            bus.subscribe(Source.queue(name), message -> received.add(message.text()));

            assertThat(received.next(49)).containsExactlyInAnyOrderElementsOf(sent.subList(1, 50));
        }
    }

    @Nested
    class RmqOnTurnout extends AmqpContract {
        @Override
        String address() {
            return closing.add(new TurnoutBroker()).address("amqp");
        }
    }

    @Nested
    class StompOnTurnout extends BrokerContract.OverSockets {
        @Override
        String address() {
            return closing.add(new TurnoutBroker()).address("stomp");
        }
    }

    @Nested
    @Tag("interop")
    @ExtendWith(SharedRabbitMq.class)
    class RmqOnRabbitMq extends AmqpContract {
        private final RabbitMqNode node;

        RmqOnRabbitMq(RabbitMqNode node) {
            this.node = node;
        }

        @Override
        String address() {
            return node.amqpUri();
        }
    }

    @Nested
    @Tag("interop")
    @ExtendWith(SharedRabbitMq.class)
    class StompOnRabbitMq extends BrokerContract.OverSockets {
        private final RabbitMqNode node;

        StompOnRabbitMq(RabbitMqNode node) {
            this.node = node;
        }

        @Override
        String address() {
            return Addresses.guest("stomp", node.stompPort());
        }
    }

    @Nested
    @Tag("interop")
    class StompOnActiveMq extends BrokerContract.OverSockets {
        @AutoClose
        private static ActiveMqNode node;

        @BeforeAll
        static void startActiveMq() throws InterruptedException {
            node = ActiveMqNode.start();
        }

        @Override
        String address() {
            return Addresses.guest("stomp", node.stompPort());
        }
    }

    @Test
    void aRequestCrossesBetweenAnyTwoWaysIntoOneEngineAndLeavesNoQueue() throws InterruptedException {
        try (TurnoutBroker broker = new TurnoutBroker()) {
            List<String> ways = List.of(
                    broker.address("amqp"), broker.address("stomp"), EmbeddedBus.register("crossing", broker.engine));
            for (String serving : ways) {
                for (String asking : ways) {
                    String queue = Addresses.unique();
                    try (BrokerConnection service = BrokerConnection.open(serving);
                            BrokerConnection client = BrokerConnection.open(asking)) {
                        Received<String> replyQueues = new Received<>();
                        service.subscribe(Source.queue(queue), request -> {
                            replyQueues.add(request.property(Property.REPLY_TO));
                            request.reply(request.body()).ifPresent(service::send);
                        });
                        Message request = Message.of(Destination.queue(queue), asking + " to " + serving);
                        assertThat(client.request(request, Received.PATIENCE).text())
                                .isEqualTo(request.text());
                        String replyQueue = replyQueues.next().replaceFirst(".*/", "");
                        Received.eventually(() ->
                                broker.engine.exchange("").explain(replyQueue).isEmpty());
                    }
                }
            }
        }
    }

    @Test
    void inProcessHandlersShareALaneIfAsked() throws InterruptedException {
        try (Engine engine = Engine.builder().lanes(1).start();
                BrokerConnection bus =
                        BrokerConnection.open(EmbeddedBus.register("lanes", engine) + "?isolated=false")) {
            Received<Thread> threads = new Received<>();
            engine.subscribe("a", event -> threads.add(Thread.currentThread()));
            bus.subscribe(Source.topic("a"), message -> threads.add(Thread.currentThread()));

            bus.send(Message.of(Destination.topic("a"), ""));

            assertThat(threads.next()).isSameAs(threads.next());
            assertThatThrownBy(() -> BrokerConnection.open("embedded://lanes?isolated=no"))
                    .hasMessageContaining("true or false");
            assertThatThrownBy(() -> BrokerConnection.open("embedded://lanes?lanes=1"))
                    .hasMessageContaining("isolated is the only parameter");
        }
    }

    @Test
    void errorsNameTheCauseAndNeverThePassword() {
        try (TurnoutBroker broker = new TurnoutBroker()) {
            for (String protocol : List.of("amqp", "stomp")) {
                assertThatThrownBy(() ->
                                BrokerConnection.open(protocol + "://guest:hunter2@127.0.0.1:" + broker.port(protocol)))
                        .hasMessageStartingWith("cannot connect to " + protocol + "://127.0.0.1:")
                        .hasMessageNotContaining("hunter2");
            }
        }
        assertThatThrownBy(() -> BrokerConnection.open("amqp://a:hunter 2@127.0.0.1"))
                .hasMessageNotContaining("hunter");
        assertThatThrownBy(() -> BrokerConnection.open("mqtt://127.0.0.1"))
                .hasMessageContaining("amqp, amqps, embedded");
    }
}
