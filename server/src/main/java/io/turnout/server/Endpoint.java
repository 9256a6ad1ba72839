package io.turnout.server;

/** The ways in which clients reach a server. */
public enum Endpoint {
    AMQP("amqp", false),
    AMQPS("amqps", true),
    STOMP("stomp", false),
    STOMPS("stomps", true),
    STOMP_WEBSOCKET("stomp-ws", false),
    STOMP_WEBSOCKET_TLS("stomp-wss", true),
    HTTP("http", false),
    HTTPS("https", true);

    private final String protocolName;
    private final boolean tls;

    Endpoint(String protocolName, boolean tls) {
        this.tls = tls;
        this.protocolName = protocolName;
    }

    /** Returns the name that the transport gives its protocol. */
    public String protocolName() {
        return protocolName;
    }

    boolean isHttp() {
        return this == HTTP || this == HTTPS;
    }

    public boolean isTls() {
        return tls;
    }
}
