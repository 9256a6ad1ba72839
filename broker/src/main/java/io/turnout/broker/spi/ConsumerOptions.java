package io.turnout.broker.spi;

import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How a consumer takes its messages.
 *
 * @param noAck whether a message is settled as soon as it is delivered
 * @param exclusive whether the queue may have no other consumer
 * @param prefetch the most unsettled deliveries, 0 for no limit, or {@link #SESSION_PREFETCH}
 * @param arguments those of {@code basic.consume}. {@code x-stream-offset} is "first", "last", "next", an age such as
 *     "10m", a number or an {@link java.time.Instant}.
 * @param filter chooses the messages that this consumer takes; it must give the same answer each time
 * @param dropsFiltered whether a message that the filter declines is discarded, as suits a queue that stands for one
 *     topic subscription, or stays for other consumers
 */
public record ConsumerOptions(
        boolean noAck,
        boolean exclusive,
        int prefetch,
        Map<String, ?> arguments,
        @Nullable Predicate<Delivery> filter,
        boolean dropsFiltered) {
    /** Stands for the count last given to {@link Session#setConsumerPrefetch}. */
    public static final int SESSION_PREFETCH = -1;

    /** Returns the options of an AMQP {@code basic.consume}. */
    public static ConsumerOptions of(boolean noAck, boolean exclusive, Map<String, ?> arguments) {
        return new ConsumerOptions(noAck, exclusive, SESSION_PREFETCH, arguments, null, false);
    }

    public ConsumerOptions withPrefetch(int count) {
        return new ConsumerOptions(noAck, exclusive, count, arguments, filter, dropsFiltered);
    }

    public ConsumerOptions withFilter(Predicate<Delivery> accepts, boolean dropsTheRest) {
        return new ConsumerOptions(noAck, exclusive, prefetch, arguments, accepts, dropsTheRest);
    }
}
