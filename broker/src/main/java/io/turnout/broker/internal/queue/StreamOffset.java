package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.model.Arguments;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/**
 * Where a consumer asks to start.
 *
 * @param value the offset or sequence, or the time in nanoseconds since 1970
 */
public record StreamOffset(Kind kind, long value) {
    public static final String ARGUMENT = "x-stream-offset";

    enum Kind {
        LAST,
        NEXT,
        NUMBER,
        TIME
    }

    static StreamOffset parse(Arguments arguments, long nowMillis) {
        Object given = arguments.has(ARGUMENT) ? arguments.get(ARGUMENT) : "next";
        if (given instanceof Instant time) {
            return new StreamOffset(Kind.TIME, TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, time)));
        }
        if (given instanceof String text) {
            return switch (text) {
                case "first" -> new StreamOffset(Kind.NUMBER, 0);
                case "last" -> new StreamOffset(Kind.LAST, 0);
                case "next" -> new StreamOffset(Kind.NEXT, 0);
                default ->
                    new StreamOffset(Kind.TIME, TimeUnit.MILLISECONDS.toNanos(nowMillis - arguments.age(ARGUMENT, 0)));
            };
        }
        return new StreamOffset(Kind.NUMBER, arguments.number(ARGUMENT, 0, Long.MAX_VALUE, 0));
    }
}
