package io.turnout.transport.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Method;
import com.rabbitmq.client.impl.AMQImpl;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/**
 * Seeded operations, right and wrong, on a few names. RabbitMQ's queues run side by side, so their order towards one
 * target is chance. To keep outcomes certain, each channel takes from one queue, and dead letters go one way: from
 * the first queue to the last. The operations also keep clear of the differences that {@code docs/amqp.md} lists.
 */
final class RandomOperations {
    private static final Method CLOSE = new AMQImpl.Channel.Close(200, "", 0, 0);
    private static final String SINGLE_ACTIVE = "x-single-active-consumer";
    private static final List<String> KEYS = List.of("a", "b", "a.b", "a.b.c", "");
    private static final List<String> PATTERNS = List.of("a", "b", "a.b", "a.*", "#", "#", "*.b.#", "");

    final List<String> queues;
    private final List<String> exchanges;
    private final Map<String, Method> declarations = new HashMap<>();
    private final Random random;
    private final boolean chainsExchanges;
    private final boolean prioritises;
    private final int channelCount;
    private final Set<String> everSingleActive = new HashSet<>();
    private int count;

    /** The channel whose transaction holds messages, or 0. */
    private int uncommitted;

    RandomOperations(long seed) {
        random = new Random(seed);
        chainsExchanges = seed % 2 == 0;
        prioritises = seed % 5 < 2;
        channelCount = seed % 3 == 0 ? 3 : 6;
        queues = List.of("q0-" + seed, "q1-" + seed, "q2-" + seed);
        exchanges = List.of("x0-" + seed, "x1-" + seed, "x2-" + seed);
    }

    Operation next(Witness state) {
        int step = count++;
        if (step < queues.size()) {
            return new Operation(1, declareQueue(queues.get(step)));
        }
        if (step < queues.size() + exchanges.size()) {
            return new Operation(1, declareExchange(exchanges.get(step - queues.size())));
        }
        for (int channel = 1; channel <= channelCount; channel++) {
            // RabbitMQ would settle a deleted queue's deliveries on the next queue of that name.
            if (state.channel(channel) != null
                    && state.channel(channel).hadDeliveries
                    && state.isMissing(channel % queues.size())) {
                return new Operation(channel, CLOSE);
            }
        }
        if (uncommitted != 0 && state.channel(uncommitted) != null) {
            return inTransaction(uncommitted, state.channel(uncommitted));
        }
        uncommitted = 0;
        int channel = 1 + random.nextInt(channelCount);
        if (state.channel(channel) != null) {
            return anything(channel, state.channel(channel));
        }
        // With a limit on the channel, which of several channels RabbitMQ serves next is a race.
        return channelCount == queues.size() && oneIn(2)
                ? new Operation(channel, new AMQImpl.Basic.Qos(0, 1 + random.nextInt(3), true))
                : anything(channel, new Witness.ChannelView());
    }

    private Operation anything(int channel, Witness.ChannelView view) {
        int dice = random.nextInt(100);
        if (dice < 18 || count < 12) {
            return new Operation(channel, topology());
        }
        if (dice < 55) {
            uncommitted = view.transactional ? channel : 0;
            return publish(channel);
        }
        if (dice < 78 && !view.unsettled.isEmpty()) {
            return new Operation(channel, settle(view));
        }
        return new Operation(
                channel, dice < 92 ? take(queues.get(channel % queues.size()), view) : changeChannel(view));
    }

    /** Leaves the topology alone, since RabbitMQ routes at the publish and Turnout at the commit. */
    private Operation inTransaction(int channel, Witness.ChannelView view) {
        if (oneIn(3)) {
            uncommitted = 0;
            return new Operation(channel, endTransaction());
        }
        return view.unsettled.isEmpty() || oneIn(2) ? publish(channel) : new Operation(channel, settle(view));
    }

    private Method endTransaction() {
        return oneIn(4) ? new AMQImpl.Tx.Rollback() : new AMQImpl.Tx.Commit();
    }

    private Method topology() {
        String queue = pick(queues);
        String exchange = pick(exchanges);
        return switch (random.nextInt(20)) {
            case 0, 1, 2, 3 -> declareQueue(queue);
            case 4, 5, 6 -> declareExchange(exchange);
            case 7 -> new AMQImpl.Queue.Delete(0, queue, oneIn(2), oneIn(2), false);
            case 8 -> new AMQImpl.Exchange.Delete(0, oneIn(8) ? "amq.topic" : exchange, oneIn(2), false);
            case 9 -> new AMQImpl.Queue.Purge(0, queue, false);
            case 10, 11 ->
                chainsExchanges
                        ? new AMQImpl.Exchange.Bind(0, pick(exchanges), exchange, pick(PATTERNS), false, match())
                        : topology();
            case 12 -> new AMQImpl.Exchange.Unbind(0, pick(exchanges), exchange, pick(PATTERNS), false, match());
            case 13, 14 -> new AMQImpl.Queue.Unbind(0, queue, exchange, pick(PATTERNS), match());
            default -> new AMQImpl.Queue.Bind(0, queue, oneIn(20) ? "" : exchange, pick(PATTERNS), false, match());
        };
    }

    private Method declareQueue(String name) {
        if (declarations.containsKey(name) && !oneIn(4)) {
            return declarations.get(name);
        }
        Map<String, Object> arguments = new TreeMap<>();
        if (oneIn(3)) {
            arguments.put("x-max-length", random.nextInt(4));
            arguments.put("x-overflow", pick(List.of("drop-head", "reject-publish", "reject-publish-dlx")));
        }
        if (name.equals(queues.get(0)) && !oneIn(4)) {
            arguments.put("x-dead-letter-exchange", "");
            arguments.put("x-dead-letter-routing-key", queues.get(2));
        }
        if (prioritises) {
            maybe(arguments, 2, "x-max-priority", 3);
        }
        maybe(arguments, 6, SINGLE_ACTIVE, true);
        if (arguments.containsKey(SINGLE_ACTIVE)) {
            everSingleActive.add(name);
        }
        maybe(arguments, 10, "x-max-length-bytes", 20);
        maybe(arguments, 10, "x-message-ttl", pick(List.of(600_000, 600_000, -1, "soon")));
        Method declare = new AMQImpl.Queue.Declare(0, name, false, oneIn(4), oneIn(6), oneIn(6), false, arguments);
        declarations.put(name, declare);
        return declare;
    }

    private Method declareExchange(String name) {
        if (declarations.containsKey(name) && !oneIn(4)) {
            return declarations.get(name);
        }
        Map<String, Object> arguments = new TreeMap<>();
        if (chainsExchanges) {
            maybe(arguments, 3, "alternate-exchange", pick(exchanges));
        }
        String type = pick(List.of("direct", "topic", "fanout", "headers"));
        Method declare =
                new AMQImpl.Exchange.Declare(0, name, type, false, oneIn(4), oneIn(6), oneIn(12), false, arguments);
        declarations.put(name, declare);
        return declare;
    }

    private Map<String, Object> match() {
        Map<String, Object> arguments = new TreeMap<>();
        if (oneIn(3)) {
            maybe(arguments, 2, "x-match", pick(List.of("all", "any", "all-with-x", "any-with-x", "most")));
            addHeaders(arguments);
        }
        return arguments;
    }

    private void addHeaders(Map<String, Object> table) {
        maybe(table, 2, "n", pick(List.of(1, 1L, 1.0, 2, "1")));
        maybe(table, 3, "x-s", "text");
    }

    private Operation publish(int channel) {
        boolean direct = oneIn(2);
        List<String> keys = direct ? queues : KEYS;
        Map<String, Object> headers = new TreeMap<>();
        addHeaders(headers);
        if (direct || !chainsExchanges) {
            maybe(headers, 12, "CC", List.of(pick(keys)));
            maybe(headers, 12, "BCC", List.of(pick(keys)));
        }
        AMQP.BasicProperties properties = Contract.properties()
                .headers(headers.isEmpty() ? null : headers)
                .priority(oneIn(2) ? random.nextInt(5) : null)
                .deliveryMode(oneIn(3) ? 2 : null)
                .expiration(oneIn(10) ? "600000" : null)
                .build();
        byte[] body = Arrays.copyOf(("m" + count).getBytes(UTF_8), oneIn(15) ? random.nextInt(10_000) : 6);
        Method publish = new AMQImpl.Basic.Publish(0, direct ? "" : pick(exchanges), pick(keys), oneIn(3), false);
        return new Operation(channel, publish, properties, body);
    }

    private Method settle(Witness.ChannelView view) {
        long tag = oneIn(25) ? random.nextInt(10) : pick(new ArrayList<>(view.unsettled.keySet()));
        // RabbitMQ carries out a commit's rejections in an order of its own.
        int kind = view.transactional ? 0 : random.nextInt(3);
        boolean multiple = (kind == 0 || (kind == 1 && returnsInOneOrder(view))) && oneIn(3);
        view.unsettled.subMap(multiple ? 0 : tag, true, tag, true).clear();
        // Under a channel's limit, RabbitMQ may send the next message before it takes this one back.
        boolean requeue = !view.hasChannelLimit && oneIn(2);
        return switch (kind) {
            case 0 -> new AMQImpl.Basic.Ack(tag, multiple);
            case 1 -> new AMQImpl.Basic.Nack(tag, multiple, requeue);
            default -> new AMQImpl.Basic.Reject(tag, requeue);
        };
    }

    /** RabbitMQ returns several deliveries in their first order only if they went to one consumer, at one priority. */
    private boolean returnsInOneOrder(Witness.ChannelView view) {
        return !prioritises
                && !view.transactional
                && !view.hasChannelLimit
                && view.unsettled.values().stream().distinct().count() <= 1;
    }

    private Method take(String queue, Witness.ChannelView view) {
        // After a cancel, RabbitMQ leaves the next single active consumer waiting until something else happens.
        if (!view.consumerTags.isEmpty() && !everSingleActive.contains(queue) && oneIn(2)) {
            return new AMQImpl.Basic.Cancel(pick(new ArrayList<>(view.consumerTags)), false);
        }
        if (!oneIn(4)) {
            return new AMQImpl.Basic.Get(0, queue, oneIn(10));
        }
        boolean noAck = !view.hasChannelLimit && oneIn(5);
        Map<String, Object> arguments = new TreeMap<>();
        maybe(arguments, 4, "x-priority", random.nextInt(3) - 1);
        return new AMQImpl.Basic.Consume(
                0, queue, (noAck ? "auto" : "c") + count, false, noAck, oneIn(10), false, arguments);
    }

    private Method changeChannel(Witness.ChannelView view) {
        if (view.transactional && !oneIn(4)) {
            return endTransaction();
        }
        return switch (random.nextInt(10)) {
            case 0 -> CLOSE;
            case 1 -> returnsInOneOrder(view) ? new AMQImpl.Basic.Recover(true) : new AMQImpl.Tx.Rollback();
            case 2 -> new AMQImpl.Tx.Select();
            case 3, 4 -> new AMQImpl.Confirm.Select(false);
            default -> new AMQImpl.Basic.Qos(0, random.nextInt(3), false);
        };
    }

    private void maybe(Map<String, Object> table, int odds, String name, Object value) {
        if (oneIn(odds)) {
            table.put(name, value);
        }
    }

    private boolean oneIn(int odds) {
        return random.nextInt(odds) == 0;
    }

    private <T> T pick(List<? extends T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
