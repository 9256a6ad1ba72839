package io.turnout.benchmarks.wire;

import io.turnout.testsupport.RabbitMqNode;

/** The contestants, in the order in which they are measured. */
enum Broker {
    TURNOUT_IN_MEMORY("Turnout --memory"),
    NATS("NATS"),
    QPID("Qpid"),
    ARTEMIS("Artemis"),
    ARTEMIS_IN_MEMORY("Artemis in memory"),
    ACTIVEMQ("ActiveMQ"),
    RABBITMQ("RabbitMQ"),
    TURNOUT("Turnout"),
    TURNOUT_WITHOUT_GC("Turnout under Epsilon"),
    EMBEDDED_ENGINE("Turnout's engine");

    final String label;

    Broker(String label) {
        this.label = label;
    }

    boolean isInstalled() {
        return switch (this) {
            case RABBITMQ -> RabbitMqNode.isInstalled();
            case NATS -> Launcher.natsServer().isPresent();
            default -> true;
        };
    }
}
