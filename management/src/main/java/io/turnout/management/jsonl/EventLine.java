package io.turnout.management.jsonl;

import io.turnout.engine.Slice;
import java.util.OptionalLong;

/**
 * One line's event. Its slices are valid during the call that is given it.
 *
 * @param timeNanos the time that the line supplies, if any
 * @param properties their AMQP encoding
 */
public record EventLine(
        String virtualHost,
        String exchange,
        OptionalLong timeNanos,
        boolean isPrivate,
        Slice key,
        Slice properties,
        Slice body) {}
