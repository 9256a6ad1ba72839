package io.turnout.broker.spi;

import org.jspecify.annotations.Nullable;

/**
 * The whole broker in figures.
 *
 * @param unroutable the publishes of network clients that matched no binding
 * @param memoryBytes what queued messages take, as it is compared with the limit
 * @param shortage what publishers are blocked for, if they are
 */
public record Totals(
        Counts counts,
        long unroutable,
        long ready,
        long unacked,
        int queues,
        int consumers,
        int connections,
        int channels,
        int blockedConnections,
        long memoryBytes,
        long memoryLimitBytes,
        @Nullable String shortage,
        boolean journalFailed) {}
