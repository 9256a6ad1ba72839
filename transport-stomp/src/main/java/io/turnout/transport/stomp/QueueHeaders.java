package io.turnout.transport.stomp;

import io.turnout.broker.spi.Topology;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** RabbitMQ's headers for the queue behind a destination. */
final class QueueHeaders {
    static final String DURABLE = "durable";
    static final String AUTO_DELETE = "auto-delete";
    static final String EXCLUSIVE = "exclusive";

    private static final List<String> NUMBERS = List.of(
            "x-message-ttl", "x-expires", "x-max-length", "x-max-length-bytes", "x-max-priority", "x-delivery-limit");
    private static final List<String> TEXTS =
            List.of("x-dead-letter-exchange", "x-dead-letter-routing-key", "x-overflow", "x-queue-type", "x-max-age");
    private static final String SINGLE_ACTIVE_CONSUMER = "x-single-active-consumer";

    private QueueHeaders() {}

    /** Declares the queue of a {@code /queue/} destination. */
    static void declareQueue(Topology topology, String name, Headers headers) {
        topology.declareQueue(
                name,
                headers.flag(DURABLE, true),
                headers.flag(EXCLUSIVE, false),
                headers.flag(AUTO_DELETE, false),
                arguments(headers));
    }

    /** Tells whether the headers ask anything of the queue. */
    static boolean anyIn(Headers headers) {
        return headers.find(DURABLE, AUTO_DELETE, EXCLUSIVE) != null
                || !arguments(headers).isEmpty();
    }

    static Map<String, Object> arguments(Headers headers) {
        Map<String, Object> arguments = new HashMap<>();
        NUMBERS.stream().filter(headers::has).forEach(name -> arguments.put(name, headers.number(name)));
        TEXTS.stream().filter(headers::has).forEach(name -> arguments.put(name, headers.require(name)));
        if (headers.flag(SINGLE_ACTIVE_CONSUMER, false)) {
            arguments.put(SINGLE_ACTIVE_CONSUMER, true);
        }
        return arguments;
    }
}
