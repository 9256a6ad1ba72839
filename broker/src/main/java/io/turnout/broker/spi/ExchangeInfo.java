package io.turnout.broker.spi;

import java.util.Map;

/**
 * An exchange at one moment.
 *
 * @param published how many messages network clients have sent to it
 */
public record ExchangeInfo(
        String virtualHost,
        String name,
        String type,
        boolean durable,
        boolean autoDelete,
        boolean internal,
        Map<String, ?> arguments,
        long published) {}
