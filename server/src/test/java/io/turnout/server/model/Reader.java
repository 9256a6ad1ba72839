package io.turnout.server.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A real consumer on a channel of its own, beside the entries that the model says it holds. It settles only when told to. */
final class Reader {
    enum Verdict {
        ACK,
        REQUEUE,
        REJECT
    }

    final ModelQueue queue;
    final Channel channel;
    final boolean transactional;
    final List<Entry> held = new ArrayList<>();
    private final Ledger ledger;
    /** Of those held entries that have come. */
    private final List<Long> tags = new ArrayList<>();

    private final BlockingQueue<Delivery> inbox = new LinkedBlockingQueue<>();
    /** 0 while it is not subscribed. */
    private int prefetch;

    private long nextOffset;

    Reader(ModelQueue queue, Channel channel, boolean transactional, Ledger ledger) throws IOException {
        this.queue = queue;
        this.channel = channel;
        this.transactional = transactional;
        this.ledger = ledger;
        queue.readers.add(this);
        if (transactional) {
            channel.txSelect();
        }
    }

    boolean isSubscribed() {
        return prefetch > 0;
    }

    /** The offset is 0 unless the queue is a stream. */
    void subscribe(int prefetch, long offset) throws IOException {
        this.prefetch = prefetch;
        nextOffset = Math.min(offset, queue.nextPosition);
        consume(prefetch, queue.spec.isStream() ? Map.of("x-stream-offset", offset) : Map.of());
    }

    /** Takes up to so many of the ready messages, and no later ones. */
    void take(int most) throws Exception {
        while (held.size() < most && !queue.ready.isEmpty()) {
            held.add(queue.take());
        }
        if (held.size() > tags.size()) {
            String tag = consume(held.size() - tags.size(), Map.of());
            check();
            channel.basicCancel(tag);
        }
    }

    /** Has the model deliver what the prefetch has room for, and tells whether there was any. */
    boolean fill() {
        int before = held.size();
        for (Entry next; held.size() < prefetch && (next = queue.at(0, nextOffset)) != null; ) {
            held.add(queue.spec.isStream() ? next : queue.take());
            nextOffset = queue.spec.isStream() ? next.position + 1 : 0;
        }
        return held.size() > before;
    }

    /** Settles either the first deliveries up to an index, or that one alone. A transaction does so only if it commits. */
    void settle(int index, boolean multiple, Verdict verdict, boolean commits) throws IOException {
        if (verdict == Verdict.ACK) {
            channel.basicAck(tags.get(index), multiple);
        } else {
            channel.basicNack(tags.get(index), multiple, verdict == Verdict.REQUEUE);
        }
        if (!commits) {
            channel.txRollback();
            ledger.note("rollback");
            return;
        }
        if (transactional) {
            channel.txCommit();
            ledger.note("commit");
        }
        List<Entry> settled = held.subList(multiple ? 0 : index, index + 1);
        switch (verdict) {
            case ACK -> ledger.note(queue.spec.isStream() ? "read from a stream" : "acknowledged", settled.size());
            case REQUEUE -> queue.requeue(settled);
            case REJECT -> settled.forEach(entry -> queue.discard(entry, "rejected"));
        }
        settled.clear();
        tags.subList(multiple ? 0 : index, index + 1).clear();
    }

    void close() throws Exception {
        channel.close();
        if (queue.readers.remove(this) && !queue.spec.isStream()) {
            queue.requeue(held);
        }
    }

    /** Waits for the deliveries that the model has made, which must be the very same, and no others. */
    void check() throws InterruptedException {
        for (Entry entry : held.subList(tags.size(), held.size())) {
            Delivery delivery = inbox.poll(Node.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertNotNull(delivery, () -> "message " + entry.message.id() + " from " + queue);
            Shown shown = Shown.of(delivery);
            String death = shown.lastDeath.matches(entry.origin) ? shown.lastDeath : entry.origin;
            assertEquals(Shown.of(entry, queue.spec, death), shown, () -> "a delivery from " + queue);
            assertArrayEquals(entry.message.body(), delivery.getBody(), () -> "the body of " + shown);
            tags.add(delivery.getEnvelope().getDeliveryTag());
        }
        assertThat(inbox.stream().map(delivery -> Shown.of(delivery)))
                .as("other deliveries from " + queue)
                .isEmpty();
    }

    private String consume(int count, Map<String, Object> arguments) throws IOException {
        channel.basicQos(count);
        return channel.basicConsume(
                queue.spec.name, false, arguments, (tag, delivery) -> inbox.add(delivery), tag -> {});
    }

    @Override
    public String toString() {
        return queue + "'s " + (transactional ? "transactional " : "") + "reader " + channel.getChannelNumber();
    }

    /** What a client can see of an entry. */
    private record Shown(int id, int priority, boolean redelivered, long returns, String lastDeath, long offset) {
        static Shown of(Entry entry, Spec spec, String death) {
            Message message = entry.message;
            long offset = spec.isStream() ? entry.position : 0;
            return new Shown(message.id(), message.priority(), entry.redelivered, entry.returns, death, offset);
        }

        static Shown of(Delivery delivery) {
            Map<String, Object> headers =
                    Objects.requireNonNullElse(delivery.getProperties().getHeaders(), Map.of());
            return new Shown(
                    Message.idOf(delivery.getBody()),
                    delivery.getProperties().getPriority(),
                    delivery.getEnvelope().isRedeliver(),
                    ((Number) headers.getOrDefault("x-delivery-count", 0)).longValue(),
                    headers.get("x-death") instanceof List<?> deaths && deaths.get(0) instanceof Map<?, ?> last
                            ? last.get("queue") + " " + last.get("reason")
                            : "",
                    ((Number) headers.getOrDefault("x-stream-offset", 0)).longValue());
        }
    }
}
