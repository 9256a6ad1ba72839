package io.turnout.broker.spi;

import java.util.Map;

/**
 * One consumer of one queue, at one moment.
 *
 * @param connection empty for a client that has no socket
 * @param active false while it waits behind a queue's single active consumer
 * @param prefetch 0 for no limit
 * @param ready the messages that wait in its queue; 0 for a stream, which keeps what has been read
 * @param writable whether its socket keeps up with deliveries
 */
public record ConsumerInfo(
        String virtualHost,
        String queue,
        String tag,
        String connection,
        int channel,
        String user,
        boolean ackRequired,
        boolean exclusive,
        boolean active,
        int prefetch,
        long ready,
        int unacked,
        boolean writable,
        Map<String, ?> arguments) {}
