package io.turnout.broker.spi;

/**
 * A queue as it stands.
 *
 * @param messages how many are ready, which leaves out those that wait to be acknowledged
 */
public record QueueStatus(String name, int messages, int consumers) {}
