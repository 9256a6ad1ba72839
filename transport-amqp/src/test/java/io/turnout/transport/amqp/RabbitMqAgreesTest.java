package io.turnout.transport.amqp;

import io.turnout.testsupport.RabbitMqNode;
import io.turnout.testsupport.SharedRabbitMq;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs every {@link Contract} on RabbitMQ. */
@Tag("interop")
@ExtendWith(SharedRabbitMq.class)
@SuppressWarnings("ClassCanBeStatic") // JUnit runs only inner classes as nested tests
class RabbitMqAgreesTest {
    private static int rabbitPort;

    @BeforeAll
    static void findRabbit(RabbitMqNode rabbit) {
        rabbitPort = rabbit.amqpPort();
    }

    @Nested
    class OnQueueTypes extends QueueTypesTest {
        @Override
        int startBroker() {
            return rabbitPort;
        }
    }

    @Nested
    class OnLogin extends LoginTest {
        @Override
        int startBroker() {
            return rabbitPort;
        }
    }

    @Nested
    class OnFraming extends FramingTest {
        @Override
        int startBroker() {
            return rabbitPort;
        }
    }

    @Nested
    class OnPublishing extends PublishingTest {
        @Override
        int startBroker() {
            return rabbitPort;
        }
    }

    @Nested
    class OnDelivery extends DeliveryTest {
        @Override
        int startBroker() {
            return rabbitPort;
        }
    }
}
