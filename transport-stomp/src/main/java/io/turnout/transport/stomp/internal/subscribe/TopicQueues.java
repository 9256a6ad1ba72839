package io.turnout.transport.stomp.internal.subscribe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.QueueStatus;
import io.turnout.broker.spi.Topology;
import io.turnout.codec.stomp.StompException;
import io.turnout.engine.Binding;
import io.turnout.engine.Slice;
import io.turnout.transport.stomp.internal.destination.Destination.Parsed;
import io.turnout.transport.stomp.internal.destination.QueueHeaders;
import io.turnout.transport.stomp.internal.frame.Headers;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The queues behind subscriptions to topics and exchanges, durable ones in either dialect included. */
final class TopicQueues {
    static final String ACTIVEMQ_NAME = "activemq.subscriptionName";

    private static final String PREFIX = "stomp-subscription-";
    private static final String QUEUE_NAME = "x-queue-name";

    private final Topology topology;
    private final @Nullable String clientId;

    private record Route(String exchange, String pattern) {}

    TopicQueues(Topology topology, @Nullable String clientId) {
        this.topology = topology;
        this.clientId = clientId;
    }

    /** Turns ActiveMQ's final {@code >} into {@code #}. */
    static String patternOf(String name) {
        return name.equals(">") || name.endsWith(".>") ? name.substring(0, name.length() - 1) + "#" : name;
    }

    /** Tells whether a queue stands for a subscription, so that a wildcard over queues must leave it alone. */
    static boolean isSubscriptionQueue(String name) {
        return name.startsWith(PREFIX) || name.startsWith("amq.gen-");
    }

    /** Declares and binds the queue, and returns its name. */
    String declare(List<Parsed> bindings, Headers headers) {
        bindings.forEach(binding -> topology.checkExchange(binding.exchange())); // or a durable queue is left behind
        if (asksDurable(headers)) {
            headers.require("id");
        }
        boolean durable = isDurable(headers);
        String name = headers.has(QUEUE_NAME) ? headers.require(QUEUE_NAME) : durable ? durableName(headers) : "";
        boolean isNew = !topology.hasQueue(Slice.of(name));
        QueueStatus queue = topology.declareQueue(
                name,
                durable || asksDurable(headers),
                headers.flag(QueueHeaders.EXCLUSIVE, name.isEmpty()),
                !durable && headers.flag(QueueHeaders.AUTO_DELETE, true),
                QueueHeaders.arguments(headers));
        boolean named = subscriptionName(headers) != null;
        if (named && queue.consumers() > 0) {
            throw new StompException("the durable subscription '" + subscriptionName(headers) + "' is in use");
        }
        List<Route> routes = bindings.stream()
                .map(binding -> new Route(binding.exchange(), patternOf(binding.name())))
                .toList();
        try {
            routes.forEach(route -> topology.bindQueue(queue.name(), route.exchange(), route.pattern(), Map.of()));
        } catch (BrokerException refusal) {
            if (isNew) { // or it would fill, through the routes before the refused one, with nobody to read it
                topology.deleteQueue(queue.name(), false, false);
            }
            throw refusal;
        }
        if (named) {
            unbindAllBut(routes, queue.name());
        }
        return queue.name();
    }

    /** A queue of the subscription's own has nobody else to take what its selector declines. */
    ConsumerOptions adapt(ConsumerOptions options, Headers headers) {
        return new ConsumerOptions(
                options.noAck(),
                options.exclusive(),
                options.prefetch(),
                options.arguments(),
                options.filter(),
                !headers.has(QUEUE_NAME));
    }

    boolean isDurable(Headers headers) {
        return subscriptionName(headers) != null
                || (asksDurable(headers) && !headers.flag(QueueHeaders.AUTO_DELETE, true));
    }

    /**
     * Deletes a durable subscription if UNSUBSCRIBE asks for that, and returns whether it did.
     *
     * @param activeQueue the durable queue of the subscription that this frame has just ended, if any
     */
    boolean removeIfAsked(Headers headers, @Nullable String activeQueue) {
        String queue;
        if (subscriptionName(headers) == null && !asksDurable(headers)) {
            return false;
        } else if (activeQueue != null && (subscriptionName(headers) == null || !activeQueue.startsWith(PREFIX))) {
            queue = activeQueue;
        } else if (subscriptionName(headers) != null || (headers.has("id") && headers.has("destination"))) {
            queue = durableName(headers);
        } else {
            return false;
        }
        boolean exists = topology.hasQueue(Slice.of(queue));
        if (exists) {
            topology.deleteQueue(queue, false, false);
        }
        return exists;
    }

    /** A named subscription may come back for another destination. */
    private void unbindAllBut(List<Route> routes, String queue) {
        for (Binding old : topology.bindingsOf(queue)) {
            if (!routes.contains(new Route(old.source().name(), old.pattern()))) {
                topology.unbindQueue(queue, old.source().name(), old.pattern(), old.arguments());
            }
        }
    }

    private String durableName(Headers headers) {
        String name = subscriptionName(headers);
        if (name != null && clientId == null) {
            throw new StompException("a named durable subscription needs the header 'client-id' on CONNECT");
        }
        // No header holds a NUL, so different pairs never join to the same text.
        String identity = name != null
                ? "named\0" + clientId + "\0" + name
                : "id\0" + headers.require("id") + "\0" + headers.require("destination");
        return PREFIX + UUID.nameUUIDFromBytes(identity.getBytes(UTF_8));
    }

    private static boolean asksDurable(Headers headers) {
        return headers.flag(QueueHeaders.DURABLE, headers.flag("persistent", false));
    }

    private static @Nullable String subscriptionName(Headers headers) {
        return headers.find(ACTIVEMQ_NAME, "durable-subscription-name");
    }
}
