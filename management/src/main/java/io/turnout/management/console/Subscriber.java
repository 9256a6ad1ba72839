package io.turnout.management.console;

import io.turnout.broker.spi.ConsumerInfo;
import io.turnout.engine.spi.SubscriptionStatus;
import io.turnout.management.http.Visibility;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A network consumer or an in-process subscription, and how it is keeping up.
 *
 * @param queue null in process
 */
record Subscriber(
        String name,
        @Nullable String queue,
        @Nullable Trouble trouble,
        long waiting,
        @Nullable Integer unacked,
        @Nullable Long dropped) {
    static final Comparator<Subscriber> SLOWEST_FIRST = Comparator.comparing((Subscriber one) -> one.trouble == null)
            .thenComparingLong(one -> -one.waiting)
            .thenComparing(Subscriber::name);

    enum Trouble {
        NOT_READING,
        AT_PREFETCH,
        BEHIND,
        DROPPED
    }

    /** A consumer is slow only if it cannot take a message while one is ready. */
    static Subscriber of(ConsumerInfo consumer, Visibility visibility) {
        long ready = consumer.ready();
        Trouble trouble = null;
        if (ready > 0 && !consumer.writable()) {
            trouble = Trouble.NOT_READING;
        } else if (ready > 0 && consumer.prefetch() > 0 && consumer.unacked() >= consumer.prefetch()) {
            trouble = Trouble.AT_PREFETCH;
        }
        return new Subscriber(nameOf(consumer, visibility), consumer.queue(), trouble, ready, consumer.unacked(), null);
    }

    static Subscriber of(SubscriptionStatus subscription) {
        Trouble trouble = null;
        if (2 * subscription.backlog() >= subscription.capacity()) {
            trouble = Trouble.BEHIND;
        } else if (subscription.dropped() > 0) {
            trouble = Trouble.DROPPED;
        }
        return new Subscriber(subscription.name(), null, trouble, subscription.backlog(), null, subscription.dropped());
    }

    static String nameOf(ConsumerInfo consumer, Visibility visibility) {
        if (!visibility.seesConnectionsOf(consumer.user())) {
            return "another user's consumer";
        }
        // A connection's name is "client's address -> listener's address".
        return consumer.user() + " at " + consumer.connection().split(" ", 2)[0];
    }
}
