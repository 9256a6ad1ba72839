package io.turnout.codec.stomp;

/** The first line of a frame. */
public enum StompCommand {
    CONNECT,
    STOMP,
    SEND,
    SUBSCRIBE,
    UNSUBSCRIBE,
    ACK,
    NACK,
    BEGIN,
    COMMIT,
    ABORT,
    DISCONNECT,
    CONNECTED,
    MESSAGE,
    RECEIPT,
    ERROR;

    static final Vocabulary<StompCommand> VOCABULARY = new Vocabulary<>(values(), '\n');

    /** Tells whether this frame comes before a version is agreed, and so has no escapes. */
    boolean isHandshake() {
        return this == CONNECT || this == CONNECTED;
    }
}
