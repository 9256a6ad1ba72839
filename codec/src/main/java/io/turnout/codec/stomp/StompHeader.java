package io.turnout.codec.stomp;

import io.turnout.engine.properties.Property;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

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

    /** Tells whether this header is about one frame, and so never travels with the message in it. */
    boolean belongsToFrame() {
        return switch (this) {
            case DESTINATION, CONTENT_LENGTH, RECEIPT, TRANSACTION, SUBSCRIPTION, MESSAGE_ID, ACK, REDELIVERED -> true;
            default -> false;
        };
    }

    /** Tells whether the server checks or obeys this header's property, so that nothing else may pass for it. */
    boolean isChecked() {
        return this == USER_ID || this == PERSISTENT || this == EXPIRATION;
    }

    /** Returns the AMQP property that this header stands for, if any. */
    @Nullable
    Property property() {
        return switch (this) {
            case CONTENT_TYPE -> Property.CONTENT_TYPE;
            case CONTENT_ENCODING -> Property.CONTENT_ENCODING;
            case PERSISTENT -> Property.DELIVERY_MODE;
            case PRIORITY -> Property.PRIORITY;
            case CORRELATION_ID -> Property.CORRELATION_ID;
            case REPLY_TO -> Property.REPLY_TO;
            case EXPIRATION -> Property.EXPIRATION;
            case AMQP_MESSAGE_ID -> Property.MESSAGE_ID;
            case TIMESTAMP -> Property.TIMESTAMP;
            case TYPE -> Property.TYPE;
            case USER_ID -> Property.USER_ID;
            case APP_ID -> Property.APP_ID;
            default -> null;
        };
    }

    /** Returns the name as frames spell it, such as {@code content-length}. */
    @Override
    public String toString() {
        return text;
    }
}
