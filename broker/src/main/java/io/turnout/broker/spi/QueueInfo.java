package io.turnout.broker.spi;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A queue at one moment.
 *
 * @param type {@code classic}, {@code quorum} or {@code stream}
 * @param owner the name of the connection that has it exclusively, if one does
 * @param deadLetters its {@code at-least-once} dead letters that have yet to be taken
 */
public record QueueInfo(
        String virtualHost,
        String name,
        String type,
        boolean durable,
        boolean autoDelete,
        @Nullable String owner,
        Map<String, ?> arguments,
        long ready,
        long unacked,
        long deadLetters,
        int consumers,
        Counts counts) {}
