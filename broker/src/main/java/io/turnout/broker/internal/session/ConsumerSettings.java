package io.turnout.broker.internal.session;

import io.turnout.broker.internal.model.AckTimeout;
import io.turnout.broker.internal.model.Arguments;
import io.turnout.broker.internal.queue.StreamOffset;
import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Delivery;
import java.util.function.Predicate;

/**
 * A consumer's options, with their arguments checked. {@link StreamOffset} reads where it starts.
 *
 * @param options with the stream filter, if there is one, as a part of the filter
 * @param timeoutMillis how long a delivery may stay unsettled, or {@link AckTimeout#UNSET}
 */
record ConsumerSettings(ConsumerOptions options, int priority, long timeoutMillis) {
    private static final String SUBJECT = "a consumer";

    static ConsumerSettings of(ConsumerOptions options, boolean readsStream) {
        Arguments given = new Arguments(options.arguments(), SUBJECT);
        given.refuse("credit-based flow", "x-credit");
        given.refuse("selectors over AMQP", "x-jms-selector");
        if (given.has(StreamFilter.ARGUMENT) && !readsStream) {
            throw given.invalid(StreamFilter.ARGUMENT, "only a stream takes it");
        }
        return new ConsumerSettings(
                given.has(StreamFilter.ARGUMENT) ? narrow(options, new StreamFilter(given)) : options,
                (int) given.number("x-priority", Integer.MIN_VALUE, Integer.MAX_VALUE, 0),
                AckTimeout.in(given));
    }

    private static ConsumerOptions narrow(ConsumerOptions options, Predicate<Delivery> filter) {
        return options.withFilter(
                options.filter() == null ? filter : filter.and(options.filter()), options.dropsFiltered());
    }
}
