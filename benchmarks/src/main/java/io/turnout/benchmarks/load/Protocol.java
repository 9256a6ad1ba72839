package io.turnout.benchmarks.load;

/** The protocols that the generator speaks: AMQP 0-9-1, STOMP 1.2 and NATS. */
public enum Protocol {
    AMQP("AMQP"),
    AMQP_TLS("AMQP over TLS"),
    STOMP("STOMP"),
    STOMP_TLS("STOMP over TLS"),
    STOMP_WEBSOCKET("STOMP over WebSocket"),
    STOMP_WEBSOCKET_TLS("STOMP over WebSocket over TLS"),
    NATS("NATS");

    private final String label;

    Protocol(String label) {
        this.label = label;
    }

    /** Returns its name in prose. */
    public String label() {
        return label;
    }

    /** Tells whether it needs a certificate. */
    public boolean isTls() {
        return this == AMQP_TLS || this == STOMP_TLS || this == STOMP_WEBSOCKET_TLS;
    }
}
