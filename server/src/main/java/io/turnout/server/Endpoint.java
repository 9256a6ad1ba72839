package io.turnout.server;

/** The ways in which clients reach a server. */
public enum Endpoint {
    AMQP("amqp"),
    STOMP("stomp"),
    STOMP_WEBSOCKET("stomp-ws");

    private final String protocolName;

    Endpoint(String protocolName) {
        this.protocolName = protocolName;
    }

    /** Returns the name that the transport gives its protocol. */
    public String protocolName() {
        return protocolName;
    }
}
