package io.turnout.benchmarks.load;

/** The protocols that the generator speaks: AMQP 0-9-1, STOMP 1.2 and NATS. */
public enum Protocol {
    AMQP("AMQP"),
    AMQP_TLS("AMQP over TLS"),
    STOMP("STOMP"),
    STOMP_WEBSOCKET("STOMP over WebSocket"),
    NATS("NATS");

    private final String label;

    Protocol(String label) {
        this.label = label;
    }

    /** Returns its name in prose. */
    public String label() {
        return label;
    }
}
