package io.turnout.transport.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Method;
import com.rabbitmq.client.impl.AMQImpl;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Plays operations on one broker and writes down all that a client can see of each. It leaves out only what two right
 * brokers may differ in: the words of an error, times, the order of a table's entries, how confirms are batched, and
 * the order between channels and between a channel's replies, deliveries and confirms.
 */
final class Witness implements AutoCloseable {
    private static final int LOOKOUT = RawClient.MAX_CHANNEL;

    private final RawClient client;
    private final List<String> queues;
    private final Map<String, List<String>> seen = new TreeMap<>();
    private final List<String> counts = new ArrayList<>();
    private final ChannelView[] channels = new ChannelView[LOOKOUT + 1];

    /** What a client knows of one open channel. */
    static final class ChannelView {
        /** The consumer of each unsettled delivery, by its tag. */
        final TreeMap<Long, String> unsettled = new TreeMap<>();

        final TreeSet<String> consumerTags = new TreeSet<>();
        boolean transactional;
        boolean hasChannelLimit;
        boolean hadDeliveries;
        private final TreeSet<Long> confirmed = new TreeSet<>();
    }

    Witness(int port, List<String> queues) throws IOException {
        this.client = new RawClient(port).open(4096, 0);
        this.queues = queues;
        channels[1] = new ChannelView();
    }

    /** Returns null if the channel is closed. */
    ChannelView channel(int number) {
        return channels[number];
    }

    /** Tells whether the queue with this index was missing at the last look. */
    boolean isMissing(int queue) {
        return !counts.isEmpty() && counts.get(queue).equals("-");
    }

    void play(Operation operation) throws IOException {
        seen.clear();
        int number = operation.channel();
        if (channels[number] == null) {
            open(number);
        }
        channels[number].hasChannelLimit |= operation.method() instanceof AMQP.Basic.Qos qos && qos.getGlobal();
        client.send(number, operation.method());
        if (operation.body() != null) {
            client.content(number, operation.properties(), operation.body());
        } else if (!isSettlement(operation.method())) {
            note(awaitReply(number));
        }
        roundTrip(number);
    }

    /** Returns all that has come of the last operation so far, and how the queues stand. */
    String look() throws IOException {
        counts.clear();
        for (String queue : queues) {
            if (channels[LOOKOUT] == null) {
                open(LOOKOUT);
            }
            client.send(LOOKOUT, new AMQImpl.Queue.Declare(0, queue, true, false, false, false, false, null));
            counts.add(
                    awaitReply(LOOKOUT).method() instanceof AMQP.Queue.DeclareOk status
                            ? status.getMessageCount() + "/" + status.getConsumerCount()
                            : "-");
        }
        for (int number = 1; number < LOOKOUT; number++) {
            roundTrip(number);
        }
        return seen + " ready/consumers " + counts;
    }

    @Override
    public void close() throws IOException {
        client.close();
    }

    static String describe(Method method, AMQP.BasicProperties properties, byte[] body) {
        String text = method.toString()
                .replace("#method<", "")
                .replace("ticket=0, ", "")
                .replace(">(", "(");
        if (properties == null) {
            return text;
        }
        String rest = properties.builder().headers(null).build().toString();
        return text + rest.replaceAll("#contentHeader<basic>|[a-z-]+=null(, )?", "") + steady(properties.getHeaders())
                + " " + new String(body, 0, Math.min(body.length, 6), UTF_8).trim() + "#" + Arrays.hashCode(body);
    }

    private static String steady(Object value) {
        if (value instanceof Map<?, ?> table) {
            Map<Object, String> sorted = new TreeMap<>();
            table.forEach((name, field) -> sorted.put(name, steady(field)));
            return sorted.toString();
        }
        if (value instanceof List<?> array) {
            return array.stream().map(Witness::steady).toList().toString();
        }
        if (value instanceof Number) {
            return value.getClass().getSimpleName() + " " + value;
        }
        return value instanceof Date ? "a time" : String.valueOf(value);
    }

    private static boolean isSettlement(Method method) {
        return method instanceof AMQP.Basic.Ack
                || method instanceof AMQP.Basic.Nack
                || method instanceof AMQP.Basic.Reject;
    }

    private void open(int number) throws IOException {
        channels[number] = new ChannelView();
        client.send(number, new AMQImpl.Channel.Open(""));
        awaitReply(number);
    }

    private void roundTrip(int number) throws IOException {
        if (channels[number] != null) {
            client.send(
                    number, new AMQImpl.Exchange.Declare(0, "amq.topic", "", true, false, false, false, false, null));
            RawClient.Incoming reply = awaitReply(number);
            if (!(reply.method() instanceof AMQP.Exchange.DeclareOk)) {
                note(reply);
            }
        }
    }

    /** Notes what the server sends unasked, until it answers on this channel or closes it. */
    private RawClient.Incoming awaitReply(int number) throws IOException {
        while (true) {
            RawClient.Incoming incoming = client.read();
            Method method = incoming.method();
            if (incoming.channel() == 0) {
                throw new AssertionError("the connection ended with " + method);
            }
            if (channels[incoming.channel()] == null) {
                continue; // RabbitMQ may deliver after its close, and clients must discard that
            }
            track(incoming.channel(), method);
            if (incoming.channel() == number && laneOf(method).equals("reply")) {
                return incoming;
            }
            note(incoming);
        }
    }

    private void track(int number, Method method) throws IOException {
        ChannelView view = channels[number];
        if (method instanceof AMQP.Basic.Deliver || method instanceof AMQP.Basic.GetOk) {
            view.hadDeliveries = true;
        }
        if (method instanceof AMQP.Channel.Close) {
            client.send(number, new AMQImpl.Channel.CloseOk());
            channels[number] = null;
        } else if (method instanceof AMQP.Channel.CloseOk) {
            channels[number] = null;
        } else if (method instanceof AMQP.Basic.Deliver deliver
                && !deliver.getConsumerTag().startsWith("auto")) {
            view.unsettled.put(deliver.getDeliveryTag(), deliver.getConsumerTag());
        } else if (method instanceof AMQP.Basic.GetOk got) {
            view.unsettled.put(got.getDeliveryTag(), "get");
        } else if (method instanceof AMQP.Basic.ConsumeOk ok) {
            view.consumerTags.add(ok.getConsumerTag());
        } else if (method instanceof AMQP.Basic.CancelOk ok) {
            view.consumerTags.remove(ok.getConsumerTag());
        } else if (method instanceof AMQP.Tx.SelectOk) {
            view.transactional = true;
        }
    }

    private void note(RawClient.Incoming incoming) {
        Method method = incoming.method();
        List<String> lane = seen.computeIfAbsent(incoming.channel() + " " + laneOf(method), key -> new ArrayList<>());
        if (method instanceof AMQP.Channel.Close close) {
            lane.add("close " + close.getReplyCode() + " by " + close.getClassId() + "." + close.getMethodId());
        } else if (method instanceof AMQP.Basic.Ack ack) {
            noteConfirms(lane, incoming.channel(), "ack ", ack.getDeliveryTag(), ack.getMultiple());
        } else if (method instanceof AMQP.Basic.Nack nack) {
            noteConfirms(lane, incoming.channel(), "nack ", nack.getDeliveryTag(), nack.getMultiple());
        } else {
            lane.add(describe(method, incoming.properties(), incoming.body()));
        }
        if (method instanceof AMQP.Basic.Cancel) {
            lane.sort(null);
        }
    }

    private void noteConfirms(List<String> lane, int number, String verdict, long last, boolean multiple) {
        for (long tag = multiple ? 1 : last; tag <= last; tag++) {
            if (channels[number].confirmed.add(tag) || tag == last) {
                lane.add(verdict + tag);
            }
        }
    }

    private static String laneOf(Method method) {
        if (method instanceof AMQP.Basic.Deliver) {
            return "deliveries";
        }
        if (method instanceof AMQP.Basic.Cancel) {
            return "cancels";
        }
        return isSettlement(method) || method instanceof AMQP.Basic.Return ? "outcomes" : "reply";
    }
}
