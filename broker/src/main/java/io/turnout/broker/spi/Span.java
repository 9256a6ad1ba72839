package io.turnout.broker.spi;

/** Which deliveries an acknowledgement or a rejection covers. */
public enum Span {
    /** The one with the tag. */
    ONE,
    /** That one and all earlier ones of the session, as AMQP's {@code multiple}. Tag 0 stands for all. */
    SESSION,
    /** That one and all earlier ones of the same consumer, as STOMP's {@code ack:client}. */
    CONSUMER
}
