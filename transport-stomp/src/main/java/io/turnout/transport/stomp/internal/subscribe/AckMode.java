package io.turnout.transport.stomp.internal.subscribe;

import io.turnout.codec.stomp.StompException;

/** How a subscription's messages are settled. */
enum AckMode {
    AUTO,
    CLIENT,
    CLIENT_INDIVIDUAL;

    static AckMode parse(String header) {
        return switch (header) {
            case "auto" -> AUTO;
            case "client" -> CLIENT;
            case "client-individual" -> CLIENT_INDIVIDUAL;
            default -> throw new StompException("ack must be auto, client or client-individual, not '" + header + "'");
        };
    }
}
