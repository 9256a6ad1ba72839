package io.turnout.transport.stomp.internal.subscribe;

import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Session;
import io.turnout.codec.stomp.StompException;
import io.turnout.engine.Slice;
import io.turnout.transport.stomp.internal.destination.Destination;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A connection's {@code /temp-queue/} destinations. Each is an exclusive queue, created on first mention. A client that
 * subscribes to one reads it ActiveMQ's way; one that does not is subscribed implicitly, RabbitMQ's way.
 */
final class TemporaryQueues {
    private static final ConsumerOptions IMPLICIT =
            ConsumerOptions.of(true, false, Map.of()).withPrefetch(0);

    private final Session session;
    private final Function<String, Subscription> implicitSubscriptions;
    private final Map<String, Temporary> byDestination = new HashMap<>();
    private @Nullable Temporary lastUsed;

    private static final class Temporary {
        final String destination;
        final Slice queue;

        @Nullable
        Subscription implicit;

        Temporary(String destination, String queue) {
            this.destination = destination;
            this.queue = Slice.of(queue);
        }

        void endImplicit() {
            if (implicit != null) {
                implicit.cancel();
                implicit = null;
            }
        }
    }

    TemporaryQueues(Session session, Function<String, Subscription> implicitSubscriptions) {
        this.session = session;
        this.implicitSubscriptions = implicitSubscriptions;
    }

    /** Returns the queue's name. Naming the same destination as last time makes no garbage. */
    Slice forReplies(Slice destination) {
        if (lastUsed != null && destination.contentEquals(lastUsed.destination)) {
            return lastUsed.queue;
        }
        String name = Destination.decode(destination);
        Temporary temporary = byDestination.get(name);
        if (temporary == null) {
            temporary = declare(name);
            Subscription implicit = implicitSubscriptions.apply(name);
            implicit.add(session.consume(temporary.queue.toString(), IMPLICIT, implicit));
            temporary.implicit = implicit;
        }
        lastUsed = temporary;
        return temporary.queue;
    }

    /** Returns the queue's name, for a subscription that replaces any implicit one. */
    String takeOver(String destination) {
        Temporary temporary = byDestination.get(destination);
        if (temporary == null) {
            temporary = declare(destination);
        }
        temporary.endImplicit();
        String queue = temporary.queue.toString();
        // A second subscriber would expect a copy of each message, and get every other one.
        if (destination.startsWith("/temp-topic/")
                && session.topology().checkQueue(queue).consumers() > 0) {
            throw new StompException("the destination '" + destination + "' can have only one subscription");
        }
        return queue;
    }

    void cancelAll() {
        byDestination.values().forEach(Temporary::endImplicit);
    }

    private Temporary declare(String destination) {
        String queue = session.topology()
                .declareQueue("", false, true, false, Map.of())
                .name();
        Temporary temporary = new Temporary(destination, queue);
        byDestination.put(destination, temporary);
        return temporary;
    }
}
