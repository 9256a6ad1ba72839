package io.turnout.benchmarks.load;

/** The protocols that the generator speaks: AMQP 0-9-1, STOMP 1.2 and NATS. */
public enum Protocol {
    AMQP,
    STOMP,
    NATS
}
