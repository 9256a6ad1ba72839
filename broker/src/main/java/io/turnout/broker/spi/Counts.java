package io.turnout.broker.spi;

/**
 * Messages counted since a broker, a queue or a channel began.
 *
 * @param published by network clients; for a queue, all that came to it
 * @param delivered to consumers and gets, redeliveries included
 */
public record Counts(long published, long delivered, long redelivered, long acked) {}
