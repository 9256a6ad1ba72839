package io.turnout.broker.spi;

import org.jspecify.annotations.Nullable;

/**
 * The whole broker in figures.
 *
 * @param unroutable the publishes of network clients that matched no binding
 * @param refused how often a full queue has refused a message, from any publisher
 * @param droppedDeadLetters those that had nowhere to go, or that a queue refused
 * @param deadLetters the {@code at-least-once} ones that have yet to be taken
 * @param memoryBytes what queued messages take, as it is compared with the limit
 * @param shortage what publishers are blocked for, if they are
 */
public record Totals(
        Counts counts,
        long unroutable,
        long refused,
        long droppedDeadLetters,
        long ready,
        long unacked,
        long deadLetters,
        int queues,
        int consumers,
        int connections,
        int channels,
        int blockedConnections,
        long memoryBytes,
        long memoryLimitBytes,
        @Nullable String shortage,
        boolean journalFailed) {}
