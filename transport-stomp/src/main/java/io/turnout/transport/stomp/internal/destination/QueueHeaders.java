package io.turnout.transport.stomp.internal.destination;

import io.turnout.broker.spi.Topology;
import io.turnout.codec.stomp.StompException;
import io.turnout.engine.Slice;
import io.turnout.transport.stomp.internal.frame.Headers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** RabbitMQ's headers for the queue behind a destination. */
public final class QueueHeaders {
    public static final String DURABLE = "durable";
    public static final String AUTO_DELETE = "auto-delete";
    public static final String EXCLUSIVE = "exclusive";

    private static final List<String> NUMBERS = List.of(
            "x-message-ttl", "x-expires", "x-max-length", "x-max-length-bytes", "x-max-priority", "x-delivery-limit");
    private static final List<String> TEXTS = List.of(
            "x-dead-letter-exchange",
            "x-dead-letter-routing-key",
            "x-dead-letter-strategy",
            "x-overflow",
            "x-queue-type",
            "x-max-age");
    private static final String SINGLE_ACTIVE_CONSUMER = "x-single-active-consumer";
    private static final Slice[] ARGUMENTS = Stream.of(NUMBERS, TEXTS, List.of(SINGLE_ACTIVE_CONSUMER))
            .flatMap(List::stream)
            .map(Slice::of)
            .toArray(Slice[]::new);

    private QueueHeaders() {}

    /** Declares the queue of a {@code /queue/} destination. */
    public static void declareQueue(Topology topology, String name, Headers headers) {
        topology.declareQueue(
                name,
                headers.flag(DURABLE, true),
                headers.flag(EXCLUSIVE, false),
                headers.flag(AUTO_DELETE, false),
                arguments(headers));
    }

    /** Tells whether the headers ask anything of the queue. */
    public static boolean anyIn(Headers headers) {
        return headers.find(DURABLE, AUTO_DELETE, EXCLUSIVE) != null
                || !arguments(headers).isEmpty();
    }

    /** Tells, without garbage, whether a header is one of a queue's arguments. */
    public static boolean isArgument(Slice name) {
        for (Slice argument : ARGUMENTS) {
            if (argument.length() == name.length() && argument.contentEquals(name)) {
                return true;
            }
        }
        return false;
    }

    /** Refuses a queue's arguments for a destination that declares no queue with them. */
    public static void refuseArguments(Headers headers, String destination) {
        Set<String> names = arguments(headers).keySet();
        if (!names.isEmpty()) {
            throw new StompException("the destination '" + destination + "' cannot take the headers " + names);
        }
    }

    public static Map<String, Object> arguments(Headers headers) {
        Map<String, Object> arguments = new HashMap<>();
        NUMBERS.stream().filter(headers::has).forEach(name -> arguments.put(name, headers.number(name)));
        TEXTS.stream().filter(headers::has).forEach(name -> arguments.put(name, headers.require(name)));
        if (headers.flag(SINGLE_ACTIVE_CONSUMER, false)) {
            arguments.put(SINGLE_ACTIVE_CONSUMER, true);
        }
        return arguments;
    }
}
