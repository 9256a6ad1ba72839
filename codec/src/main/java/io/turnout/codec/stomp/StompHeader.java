package io.turnout.codec.stomp;

import java.util.Locale;

/** The headers that a {@link StompFrame} finds without a search. There may be at most 64. */
public enum StompHeader {
    ACCEPT_VERSION,
    ACK,
    CONTENT_LENGTH,
    DESTINATION,
    HEART_BEAT,
    HOST,
    ID,
    LOGIN,
    MESSAGE,
    PASSCODE,
    RECEIPT,
    RECEIPT_ID,
    REDELIVERED,
    SERVER,
    SESSION,
    SUBSCRIPTION,
    TRANSACTION,
    VERSION,
    MESSAGE_ID,

    CONTENT_TYPE,
    CONTENT_ENCODING,
    PERSISTENT,
    PRIORITY,
    CORRELATION_ID,
    REPLY_TO,
    /** RabbitMQ's time to live, in milliseconds. */
    EXPIRATION,
    /** ActiveMQ's time of expiry, in milliseconds since 1970. */
    EXPIRES,
    AMQP_MESSAGE_ID,
    TIMESTAMP,
    TYPE,
    USER_ID,
    APP_ID;

    static final Vocabulary<StompHeader> VOCABULARY = new Vocabulary<>(values(), ':');

    private final String text = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** Returns the name as frames spell it, such as {@code content-length}. */
    @Override
    public String toString() {
        return text;
    }
}
