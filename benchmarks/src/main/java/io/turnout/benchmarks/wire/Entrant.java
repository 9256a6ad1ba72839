package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Protocol;

/** A broker, the protocol spoken to it, and the ratio to reach against it or 0. */
record Entrant(Broker broker, Protocol protocol, double target) {
    static final Entrant QPID = new Entrant(Broker.QPID, Protocol.AMQP);
    static final Entrant ARTEMIS = new Entrant(Broker.ARTEMIS, Protocol.STOMP);
    static final Entrant ACTIVEMQ = new Entrant(Broker.ACTIVEMQ, Protocol.STOMP);
    static final Entrant NATS = new Entrant(Broker.NATS, Protocol.NATS);

    Entrant(Broker broker, Protocol protocol) {
        this(broker, protocol, 0);
    }

    static Entrant turnout(Protocol protocol) {
        return new Entrant(Broker.TURNOUT, protocol);
    }

    static Entrant inMemory(Protocol protocol) {
        return new Entrant(Broker.TURNOUT_IN_MEMORY, protocol);
    }

    static Entrant rabbitMq(Protocol protocol) {
        return new Entrant(Broker.RABBITMQ, protocol);
    }

    Entrant toBeatBy(double ratio) {
        return new Entrant(broker, protocol, ratio);
    }
}
