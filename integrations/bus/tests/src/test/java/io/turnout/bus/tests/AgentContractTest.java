package io.turnout.bus.tests;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.bus.embedded.EmbeddedBus;
import io.turnout.bus.vip.Agent;
import io.turnout.bus.vip.AgentSettings;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.engine.Engine;
import io.turnout.testsupport.ActiveMqNode;
import io.turnout.testsupport.Ports;
import io.turnout.testsupport.Program;
import io.turnout.testsupport.RabbitMqNode;
import io.turnout.testsupport.SharedRabbitMq;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Holds every plugin to the agents' contract, against each broker that it serves. */
class AgentContractTest {
    @Nested
    class Embedded extends AgentContract {
        @Override
        PlatformConfig platform(String instance) {
            String address = EmbeddedBus.register(instance, closing.add(Engine.start()));
            return Addresses.platform(home, "embedded", instance, address, true);
        }
    }

    @Nested
    class Zmq extends AgentContract.OverSockets {
        @Override
        PlatformConfig platform(String instance) {
            return Addresses.platform(home, "zmq", instance, "tcp://127.0.0.1:0", false);
        }
    }

    @Nested
    class ZmqWithCurve extends AgentContract.OverSockets {
        @Override
        PlatformConfig platform(String instance) {
            return Addresses.platform(home, "zmq", instance, "tcp://127.0.0.1:0", true);
        }

        @Override
        AgentSettings settings(String identity) {
            platform.enrol(identity);
            return super.settings(identity);
        }
    }

    @Nested
    class RmqOnTurnout extends AgentContract.OverSockets {
        @Override
        PlatformConfig platform(String instance) {
            return Addresses.platform(
                    home, "rmq", instance, closing.add(new TurnoutBroker()).address("amqp"), false);
        }
    }

    @Nested
    class StompOnTurnout extends AgentContract.OverSockets {
        @Override
        PlatformConfig platform(String instance) {
            return Addresses.platform(
                    home, "stomp", instance, closing.add(new TurnoutBroker()).address("stomp"), false);
        }
    }

    @Nested
    @Tag("interop")
    @ExtendWith(SharedRabbitMq.class)
    class RmqOnRabbitMq extends AgentContract.OverSockets {
        private final RabbitMqNode node;

        RmqOnRabbitMq(RabbitMqNode node) {
            this.node = node;
        }

        @Override
        PlatformConfig platform(String instance) {
            return Addresses.platform(home, "rmq", instance, node.amqpUri(), false);
        }
    }

    @Nested
    @Tag("interop")
    @ExtendWith(SharedRabbitMq.class)
    class StompOnRabbitMq extends AgentContract.OverSockets {
        private final RabbitMqNode node;

        StompOnRabbitMq(RabbitMqNode node) {
            this.node = node;
        }

        @Override
        PlatformConfig platform(String instance) {
            return Addresses.platform(home, "stomp", instance, Addresses.guest("stomp", node.stompPort()), false);
        }
    }

    @Nested
    @Tag("interop")
    class StompOnActiveMq extends AgentContract.OverSockets {
        @AutoClose
        private static ActiveMqNode node;

        @BeforeAll
        static void startActiveMq() throws InterruptedException {
            node = ActiveMqNode.start();
        }

        @Override
        PlatformConfig platform(String instance) {
            return Addresses.platform(home, "stomp", instance, Addresses.guest("stomp", node.stompPort()), false);
        }

        @Test
        void authenticationIsRefusedSinceTheBrokerChecksNoSender() {
            assertThatThrownBy(
                            () -> Agent.connect(AgentSettings.of("stomp://127.0.0.1:" + node.stompPort(), "site", "a")))
                    .hasMessageContaining("allow-auth = False");
        }
    }

    @Nested
    @Tag("interop")
    class ExampleOnNats extends AgentContract.OverSockets {
        @Override
        PlatformConfig platform(String instance) {
            int port = Ports.free(1)[0];
            closing.add(Program.start("/usr/sbin/nats-server", "-a", "127.0.0.1", "-p", port))
                    .awaitLine("Server is ready");
            return Addresses.platform(home, "nats", instance, "nats://127.0.0.1:" + port, false);
        }
    }
}
