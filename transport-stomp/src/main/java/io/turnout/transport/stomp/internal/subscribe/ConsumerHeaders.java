package io.turnout.transport.stomp.internal.subscribe;

import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.codec.stomp.StompException;
import io.turnout.transport.stomp.internal.frame.Headers;
import io.turnout.transport.stomp.internal.selector.Selector;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The headers of SUBSCRIBE, in either dialect, that say how messages are taken. */
final class ConsumerHeaders {
    static final String STREAM_OFFSET = "x-stream-offset";

    private static final String STREAM_FILTER = "x-stream-filter";
    private static final String MATCH_UNFILTERED = "x-stream-match-unfiltered";
    private static final String TIMEOUT = "x-consumer-timeout";
    private static final List<String> UNSUPPORTED_FLAGS = List.of(
            "browser",
            "no-local",
            "activemq.browser",
            "activemq.noLocal",
            "activemq.retroactive",
            "activemq.exclusive",
            "activemq.networkSubscription");

    /** Other headers of missing features, each with the values that ask for nothing. */
    private static final Map<String, Set<String>> UNSUPPORTED = Map.of(
            "transformation", Set.of("jms-byte"),
            "activemq.maximumPendingMessageLimit", Set.of("0", "-1"),
            "activemq.clientId", Set.of());

    private ConsumerHeaders() {}

    static AckMode ackMode(Headers headers) {
        return AckMode.parse(headers.all().getOrDefault("ack", "auto"));
    }

    /** Returns the options for a consumer of a queue that others share. */
    static ConsumerOptions options(Headers headers) {
        refuseUnsupported(headers);
        ConsumerOptions options = ConsumerOptions.of(ackMode(headers) == AckMode.AUTO, false, arguments(headers))
                .withPrefetch(prefetch(headers));
        String selector = headers.find("activemq.selector", "selector");
        return selector == null || selector.isBlank() ? options : options.withFilter(new Selector(selector), false);
    }

    private static void refuseUnsupported(Headers headers) {
        headers.all().forEach((name, value) -> {
            Set<String> harmless = UNSUPPORTED.get(name);
            if (harmless != null
                    ? !harmless.contains(value)
                    : UNSUPPORTED_FLAGS.contains(name) && headers.flag(name, false)) {
                throw Headers.unsupported(name);
            }
        });
    }

    private static Map<String, Object> arguments(Headers headers) {
        Map<String, Object> arguments = new HashMap<>();
        Stream.of("activemq.priority", "x-priority")
                .filter(headers::has)
                .forEach(name -> arguments.put("x-priority", headers.number(name)));
        if (headers.has(STREAM_OFFSET)) {
            arguments.put(STREAM_OFFSET, streamOffset(headers.require(STREAM_OFFSET)));
        }
        if (headers.has(STREAM_FILTER)) {
            arguments.put(STREAM_FILTER, List.of(headers.require(STREAM_FILTER).split(",", -1)));
            arguments.put(MATCH_UNFILTERED, headers.flag(MATCH_UNFILTERED, false));
        }
        if (headers.has(TIMEOUT)) {
            arguments.put(TIMEOUT, headers.number(TIMEOUT));
        }
        return arguments;
    }

    private static int prefetch(Headers headers) {
        String name = headers.has("prefetch-count") ? "prefetch-count" : "activemq.prefetchSize";
        long count = headers.has(name) ? headers.number(name) : 0;
        if (count < 0) {
            throw new StompException("the header '" + name + "' must not be negative");
        }
        return (int) Math.min(count, Integer.MAX_VALUE);
    }

    /** Gives a sequence or a time its AMQP type. The broker reads the rest: first, last, next and ages. */
    private static Object streamOffset(String value) {
        try {
            if (value.matches("(offset=)?\\d{1,18}")) {
                return Long.valueOf(value.substring(value.indexOf('=') + 1));
            }
            if (value.matches("timestamp=\\d{1,18}")) {
                return Instant.ofEpochSecond(Long.parseLong(value.substring(value.indexOf('=') + 1)));
            }
            return value.matches("\\d{4}-.*") ? OffsetDateTime.parse(value).toInstant() : value;
        } catch (DateTimeException e) {
            throw new StompException(STREAM_OFFSET + " '" + value + "' is no time such as 2027-01-31T09:00:00Z");
        }
    }
}
