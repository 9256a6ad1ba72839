package io.turnout.benchmarks.load;

import static io.turnout.benchmarks.load.AmqpFrames.bind;
import static io.turnout.benchmarks.load.AmqpFrames.declareQueue;

import io.turnout.benchmarks.load.Load.Mode;
import java.util.List;
import java.util.Map;

/** The queues, bindings and properties by which a load's {@link Feature} is asked for in AMQP. */
record AmqpTopology(Load load) {
    private static final int TTL_MILLIS = 60_000;
    private static final int HAS_HEADERS = 0x2000;
    private static final int HAS_DELIVERY_MODE = 0x1000;
    private static final int HAS_PRIORITY = 0x0800;
    private static final int HAS_EXPIRATION = 0x0100;

    String exchange() {
        return load.feature() == Feature.HEADERS ? "amq.match" : "amq.topic";
    }

    /** Returns the requests after which every message reaches this queue. */
    List<Bytes> declarations(String queue) {
        return switch (load.feature()) {
            case HEADERS -> List.of(declare(queue, Map.of()), bindSite(queue, "north"));
            case PRIORITIES -> bound(queue, Map.of("x-max-priority", load.priorities() - 1));
            case TTL -> bound(queue, Map.of("x-message-ttl", TTL_MILLIS));
            case DEAD_LETTERS -> {
                Map<String, ?> expiring =
                        Map.of("x-message-ttl", 0, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", queue);
                String first = queue + "-first";
                yield List.of(declare(queue, Map.of()), declareQueue(first, false, expiring), bindAll(first));
            }
            default -> bound(queue, Map.of());
        };
    }

    Bytes idleBinding(String queue, int number) {
        return load.feature() == Feature.HEADERS
                ? bindSite(queue, "site-" + number)
                : bind(queue, exchange(), Link.idlePattern(number), Map.of());
    }

    Bytes properties(int priority) {
        int mode = load.mode() == Mode.DURABLE ? 2 : 1;
        Bytes out = new Bytes();
        return switch (load.feature()) {
            case HEADERS ->
                out.u16(HAS_HEADERS | HAS_DELIVERY_MODE)
                        .table(Map.of("site", "north", "kind", "camera"))
                        .u8(mode);
            case PRIORITIES ->
                out.u16(HAS_DELIVERY_MODE | HAS_PRIORITY).u8(mode).u8(priority);
            case TTL -> out.u16(HAS_DELIVERY_MODE | HAS_EXPIRATION).u8(mode).shortText("" + TTL_MILLIS / 2);
            default -> out.u16(HAS_DELIVERY_MODE).u8(mode);
        };
    }

    private List<Bytes> bound(String queue, Map<String, ?> arguments) {
        return List.of(declare(queue, arguments), bindAll(queue));
    }

    private Bytes declare(String queue, Map<String, ?> arguments) {
        return declareQueue(queue, load.mode() == Mode.DURABLE, arguments);
    }

    private Bytes bindAll(String queue) {
        return bind(queue, exchange(), Link.PATTERN, Map.of());
    }

    private Bytes bindSite(String queue, String site) {
        return bind(queue, exchange(), "", Map.of("x-match", "all", "site", site, "kind", "camera"));
    }
}
