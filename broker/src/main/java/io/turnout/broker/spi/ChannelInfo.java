package io.turnout.broker.spi;

/**
 * A channel at one moment. A prefetch of 0 is no limit.
 *
 * @param prefetch the limit of each new consumer
 * @param globalPrefetch the limit of all its consumers together
 */
public record ChannelInfo(
        String connection,
        int number,
        String virtualHost,
        String user,
        int consumers,
        int unacked,
        int prefetch,
        int globalPrefetch,
        Counts counts) {}
