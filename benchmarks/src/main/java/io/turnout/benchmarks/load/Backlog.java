package io.turnout.benchmarks.load;

import io.turnout.benchmarks.load.Load.Mode;
import java.io.IOException;
import java.util.UUID;

/** Persistent messages that wait in a durable AMQP queue. The broker may be restarted between filling and draining. */
public final class Backlog {
    private static final Load LOAD = Load.PLAIN.withMode(Mode.DURABLE);

    private final String name = "backlog-" + UUID.randomUUID();
    private final int messages;

    /**
     * What draining showed.
     *
     * @param firstNanos {@link System#nanoTime} at the first message
     * @param rate the messages in a second from then on
     */
    public record Drained(long firstNanos, double rate) {}

    /** Plans a backlog of this many messages. */
    public Backlog(int messages) {
        this.messages = messages;
    }

    /** Publishes them all while nobody consumes, and returns how many were confirmed in a second. */
    public double fill(Address address) throws IOException {
        try (Pump pump = new Pump()) {
            AmqpLink owner = connect(pump, address);
            owner.declare(0);
            owner.awaitReplies();
            Publishers publishers = new Publishers(pump, address, LOAD, () -> Long.MAX_VALUE);
            long start = System.nanoTime();
            while (pump.published < messages) {
                publishers.topUp(messages);
            }
            publishers.awaitSettled();
            return rateSince(start);
        }
    }

    /** Consumes, checks and acknowledges them all, and deletes the queue. */
    public Drained drain(Address address) throws IOException {
        try (Pump pump = new Pump()) {
            pump.published = messages;
            AmqpLink consumer = connect(pump, address);
            Inbox inbox = new Inbox(pump, LOAD, 1);
            consumer.inbox = inbox;
            consumer.subscribe(0);
            pump.await(() -> inbox.received() > 0);
            long first = System.nanoTime();
            while (inbox.received() < messages) {
                long seen = inbox.received();
                pump.await(() -> inbox.received() > seen);
            }
            Drained drained = new Drained(first, rateSince(first));
            pump.leave();
            return drained;
        }
    }

    private AmqpLink connect(Pump pump, Address address) throws IOException {
        AmqpLink link = (AmqpLink) address.connect(pump, LOAD);
        link.name = name;
        return link;
    }

    private double rateSince(long startNanos) {
        return messages * 1e9 / (System.nanoTime() - startNanos);
    }
}
