package io.turnout.broker.spi;

/**
 * A connection at one moment.
 *
 * @param blocked whether it is not read from, because it published while memory or disk was short
 * @param writable whether its socket keeps up with deliveries
 */
public record ConnectionInfo(
        String name,
        String virtualHost,
        String user,
        Peer peer,
        long connectedAtMillis,
        int channels,
        boolean blocked,
        boolean writable) {}
