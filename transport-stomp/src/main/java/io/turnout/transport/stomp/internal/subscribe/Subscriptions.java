package io.turnout.transport.stomp.internal.subscribe;

import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Session;
import io.turnout.codec.stomp.StompException;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.PatternSet;
import io.turnout.transport.stomp.internal.destination.Destination;
import io.turnout.transport.stomp.internal.destination.Destination.Kind;
import io.turnout.transport.stomp.internal.destination.Destination.Parsed;
import io.turnout.transport.stomp.internal.destination.QueueHeaders;
import io.turnout.transport.stomp.internal.frame.Headers;
import io.turnout.transport.stomp.internal.frame.Replies;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Carries out SUBSCRIBE and UNSUBSCRIBE for one connection. */
public final class Subscriptions {
    /** Lets a client that cannot add headers ask for a replay. Such clients dispatch on the destination as written. */
    private static final String OFFSET_SUFFIX = "?" + ConsumerHeaders.STREAM_OFFSET + "=";

    /** ActiveMQ's name for a queue that gets a copy of what is sent to the topic in the group. */
    private static final Pattern VIRTUAL_TOPIC_QUEUE = Pattern.compile("Consumer\\.[^.*#]+\\.(VirtualTopic\\.[^*#>]+)");

    private final Session session;
    private final MessageWriter writer;
    private final Replies replies;
    private final TopicQueues topicQueues;
    private final TemporaryQueues temporaryQueues;

    /** By id, or by destination for those that have none. */
    private final Map<String, List<Subscription>> byKey = new HashMap<>();

    private long heapBytes;

    public Subscriptions(Session session, MessageWriter writer, Replies replies, @Nullable String clientId) {
        this.session = session;
        this.writer = writer;
        this.replies = replies;
        topicQueues = new TopicQueues(session.topology(), clientId);
        temporaryQueues = new TemporaryQueues(session, name -> create(name, null, AckMode.AUTO, name));
    }

    public void subscribe(StompFrame frame) {
        Headers headers = new Headers(frame);
        String destination = Destination.decode(frame.value(StompHeader.DESTINATION, new Slice()));
        int suffix = destination.indexOf(OFFSET_SUFFIX);
        if (suffix >= 0) {
            headers =
                    headers.with(ConsumerHeaders.STREAM_OFFSET, destination.substring(suffix + OFFSET_SUFFIX.length()));
        }
        List<Parsed> parts = Destination.parseAll(suffix < 0 ? destination : destination.substring(0, suffix));
        ConsumerOptions options = ConsumerHeaders.options(headers);
        if (headers.has(TopicQueues.ACTIVEMQ_NAME) && parts.stream().noneMatch(Subscriptions::isRouted)) {
            throw new StompException("the header '" + TopicQueues.ACTIVEMQ_NAME + "' needs a topic, not a queue");
        }
        boolean echoed = suffix >= 0 || (parts.size() == 1 && keepsItsName(parts.get(0)));
        Subscription subscription =
                create(headers.find("id"), echoed ? destination : null, ConsumerHeaders.ackMode(headers), destination);
        register(keyOf(headers), subscription);

        List<Parsed> bindings = new ArrayList<>();
        for (Parsed part : parts) {
            switch (part.kind()) {
                case TOPIC, EXCHANGE -> bindings.add(part);
                case QUEUE -> consumeQueue(part.name(), headers, options, subscription);
                case EXISTING_QUEUE -> subscription.add(session.consume(part.name(), options, subscription));
                case TEMPORARY -> {
                    QueueHeaders.refuseArguments(headers, part.text());
                    subscription.add(session.consume(temporaryQueues.takeOver(part.text()), options, subscription));
                }
                case REPLY -> throw new StompException("only its owner can subscribe to '" + part.text() + "'");
            }
        }
        if (!bindings.isEmpty()) {
            String queue = topicQueues.declare(bindings, headers);
            subscription.durableQueue = topicQueues.isDurable(headers) ? queue : null;
            subscription.add(session.consume(queue, topicQueues.adapt(options, headers), subscription));
        }
    }

    public void unsubscribe(StompFrame frame) {
        Headers headers = new Headers(frame);
        String key = keyOf(headers);
        List<Subscription> ended = byKey.remove(key);
        String durableQueue = null;
        for (Subscription subscription : ended == null ? List.<Subscription>of() : ended) {
            subscription.cancel();
            heapBytes -= subscription.heapBytes();
            durableQueue = durableQueue == null ? subscription.durableQueue : durableQueue;
        }
        if (!topicQueues.removeIfAsked(headers, durableQueue) && ended == null) {
            throw new StompException("there is no subscription with the " + key);
        }
    }

    /** Returns the queue behind a temporary destination, which from now on has a subscriber. */
    public Slice replyQueue(Slice destination) {
        return temporaryQueues.forReplies(destination);
    }

    public long heapBytes() {
        return heapBytes;
    }

    public void cancelAll() {
        byKey.values().forEach(sharing -> sharing.forEach(Subscription::cancel));
        temporaryQueues.cancelAll();
    }

    /**
     * An id is used once, but for temporary queues: GridAPPS-D's client draws a random id below a million for each
     * request and never frees it, so it soon draws one twice.
     */
    private void register(String key, Subscription subscription) {
        List<Subscription> sharing = byKey.computeIfAbsent(key, unused -> new ArrayList<>(1));
        if (subscription.isTemporary()) {
            sharing.add(subscription);
        } else if (sharing.isEmpty() || sharing.get(0).isTemporary()) {
            sharing.add(0, subscription);
        } else {
            throw new StompException("there is already a subscription with the " + key);
        }
    }

    private void consumeQueue(String name, Headers headers, ConsumerOptions options, Subscription subscription) {
        String pattern = TopicQueues.patternOf(name);
        List<String> words = List.of(pattern.split("\\.", -1));
        if (words.contains("*") || words.contains("#")) {
            QueueHeaders.refuseArguments(headers, name);
            subscription.add(session.consumeMatching(queuesMatching(pattern), options, subscription));
            return;
        }
        if (!session.topology().hasQueue(Slice.of(name)) || QueueHeaders.anyIn(headers)) {
            QueueHeaders.declareQueue(session.topology(), name, headers);
        }
        Matcher virtual = VIRTUAL_TOPIC_QUEUE.matcher(name);
        if (virtual.matches()) {
            session.topology().bindQueue(name, Destination.TOPIC_EXCHANGE.toString(), virtual.group(1), Map.of());
        }
        subscription.add(session.consume(name, options, subscription));
    }

    private static boolean isRouted(Parsed part) {
        return part.kind() == Kind.TOPIC || part.kind() == Kind.EXCHANGE;
    }

    /** Tells whether messages name this destination, rather than the one that they were sent to. */
    private static boolean keepsItsName(Parsed part) {
        return part.kind() == Kind.TEMPORARY
                || (part.kind() == Kind.QUEUE
                        && VIRTUAL_TOPIC_QUEUE.matcher(part.name()).matches());
    }

    private static Predicate<String> queuesMatching(String pattern) {
        PatternSet patterns = PatternSet.of(List.of(pattern));
        return name -> {
            Slice bytes = Slice.of(name);
            return !TopicQueues.isSubscriptionQueue(name) && patterns.matches(bytes.array(), 0, bytes.length());
        };
    }

    private Subscription create(@Nullable String id, @Nullable String fixedDestination, AckMode mode, String asked) {
        Subscription subscription =
                new Subscription(asked, writer, writer.template(id, fixedDestination, mode), replies);
        heapBytes += subscription.heapBytes();
        return subscription;
    }

    private static String keyOf(Headers headers) {
        return headers.has("id") || !headers.has("destination")
                ? "id '" + headers.require("id") + "'"
                : "destination '" + headers.require("destination") + "'";
    }
}
