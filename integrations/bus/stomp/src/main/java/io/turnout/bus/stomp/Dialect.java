package io.turnout.bus.stomp;

import io.turnout.bus.BusException;
import io.turnout.bus.Destination;
import io.turnout.bus.Source;
import io.turnout.codec.stomp.HeaderWriter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** How a kind of broker spells destinations and subscriptions. */
enum Dialect {
    ACTIVEMQ,
    RABBITMQ,
    TURNOUT,
    OTHER;

    private static final String TEMPORARY = "/temp-queue/";
    private static final String QUEUE = "/queue/";
    private static final String TOPIC = "/topic/";
    private static final String EXCHANGE = "/exchange/";

    /** Chooses by the {@code server} header of CONNECTED. */
    static Dialect of(String server) {
        return Stream.of(values())
                .filter(known -> server.toUpperCase(Locale.ROOT).startsWith(known.name()))
                .findFirst()
                .orElse(OTHER);
    }

    /** Tells whether the broker has AMQP's model beneath: queues with flags, and a {@code user-id} that it checks. */
    boolean hasAmqpQueues() {
        return this == RABBITMQ || this == TURNOUT;
    }

    /** Returns the {@code reply-to} of one of this connection's reply queues, such that a late reply creates no queue. */
    String replyAddress(String queue) {
        return switch (this) {
            case RABBITMQ -> queue;
            case TURNOUT -> HeaderWriter.REPLY_QUEUE_PREFIX + queue;
            case ACTIVEMQ, OTHER -> TEMPORARY + queue;
        };
    }

    /** RabbitMQ's cumulative acknowledgement would also cover the messages of other subscriptions. */
    boolean acknowledgesEach() {
        return this == RABBITMQ;
    }

    String spell(Destination to) {
        if (to.isQueue() && to.key().startsWith("/")) {
            return to.key(); // a reply address, as the broker gave it
        }
        if (this == ACTIVEMQ && to.key().indexOf(',') >= 0) {
            throw new BusException("ActiveMQ would read '" + to.key() + "' as a list of destinations");
        }
        String key = this == RABBITMQ ? to.key().replace("/", "%2F") : to.key();
        if (to.isQueue()) {
            return QUEUE + key;
        }
        if (to.exchange().equals(Destination.TOPICS)) {
            return TOPIC + key;
        }
        if (this == ACTIVEMQ) {
            throw new BusException("ActiveMQ has topics and queues, and no exchange " + to.exchange());
        }
        return EXCHANGE + to.exchange() + "/" + key;
    }

    Destination read(String spelling) {
        int slash = spelling.indexOf('/', EXCHANGE.length());
        if (spelling.startsWith(TOPIC)) {
            return Destination.topic(unescape(spelling.substring(TOPIC.length())));
        } else if (spelling.startsWith(EXCHANGE) && slash > 0) {
            return new Destination(
                    spelling.substring(EXCHANGE.length(), slash), unescape(spelling.substring(slash + 1)));
        } else if (spelling.startsWith(EXCHANGE)) {
            return new Destination(spelling.substring(EXCHANGE.length()), "");
        }
        return Destination.queue(spelling.startsWith(QUEUE) ? unescape(spelling.substring(QUEUE.length())) : spelling);
    }

    /** Returns the headers of a SUBSCRIBE that say what to read. */
    Map<String, String> subscription(Source source, int prefetch, boolean hasClientId) {
        Map<String, String> headers = new LinkedHashMap<>();
        boolean durable = source.kind() == Source.Kind.SHARED;
        headers.put("destination", destination(source));
        headers.put(this == ACTIVEMQ ? "activemq.prefetchSize" : "prefetch-count", Integer.toString(prefetch));
        if (this == ACTIVEMQ && source.isBound() && durable) {
            if (!hasClientId) {
                throw new BusException("a durable subscription on ActiveMQ needs ?client-id=NAME in the address");
            }
            headers.put("activemq.subscriptionName", source.queue());
        } else if (this != ACTIVEMQ && !source.queue().isEmpty() && (source.isBound() || !durable)) {
            if (source.isBound()) {
                headers.put("x-queue-name", source.queue());
            }
            headers.put("durable", Boolean.toString(durable));
            headers.put("auto-delete", Boolean.toString(!durable));
            headers.put("exclusive", Boolean.toString(!durable));
        }
        source.arguments().forEach(headers::putIfAbsent);
        headers.remove(Source.DELIVERY_LIMIT, Source.NO_LIMIT); // Turnout's default, and RabbitMQ's STOMP takes none
        return headers;
    }

    private String destination(Source source) {
        if (!source.isBound()) {
            // A temporary queue lasts as long as the connection, so one that deletes itself is better.
            return source.kind() == Source.Kind.SHARED || hasAmqpQueues()
                    ? spell(Destination.queue(source.queue()))
                    : TEMPORARY + source.queue();
        }
        String pattern = source.pattern();
        if (this == ACTIVEMQ) {
            pattern = pattern.replaceFirst("(^|\\.)#$", "$1>");
            if (("." + pattern).contains(".#.")) {
                throw new BusException("ActiveMQ takes # only as a pattern's last word, unlike " + source.pattern());
            }
        }
        return spell(new Destination(source.exchange(), pattern));
    }

    private String unescape(String key) {
        return this == RABBITMQ ? key.replace("%2F", "/") : key;
    }
}
