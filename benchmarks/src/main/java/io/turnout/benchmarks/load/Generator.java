package io.turnout.benchmarks.load;

import io.turnout.benchmarks.load.Load.Mode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/**
 * Drives a broker on loopback with a {@link Load}. A message that is lost, repeated or reordered, or an error from the
 * broker, throws {@link IOException}.
 */
public final class Generator implements AutoCloseable {
    private static final Duration QUIET = Duration.ofMillis(100);

    private final Pump pump = new Pump();
    private final Protocol protocol;
    private final int port;
    private final Load load;
    private final List<Link> subscribers = new ArrayList<>();
    private final Link publisher;
    private final Template[] templates;

    /**
     * What one stretch of driving did.
     *
     * @param latencyNanos empty unless one message was in flight
     */
    public record Outcome(long delivered, double seconds, Histogram latencyNanos) {
        /** Returns the deliveries in a second, to all subscribers together. */
        public double rate() {
            return delivered / seconds;
        }
    }

    /** Connects, logs in as the guest and subscribes. */
    public Generator(Protocol protocol, int port, Load load) throws IOException {
        this.protocol = protocol;
        this.port = port;
        this.load = load;
        while (subscribers.size() < load.subscribers()) {
            Link subscriber = connect();
            subscriber.subscribe(List.of("psim.event.#"), load.mode());
            subscriber.expectsMessages = true;
            subscribers.add(subscriber);
        }
        if (load.idleBindings() > 0) {
            List<String> patterns = IntStream.range(0, load.idleBindings())
                    .mapToObj(i -> i % 2 == 0 ? "psim.event.DOOR." + i + ".*" : "psim.*.CAM." + i + ".TAMPER")
                    .toList();
            connect().subscribe(patterns, Mode.TRANSIENT);
        }
        publisher = connect();
        publisher.preparePublishing();
        byte[] body = new byte[load.size()];
        Arrays.fill(body, (byte) 'x');
        templates = new Template[load.keys()];
        Arrays.setAll(templates, i -> publisher.template("psim.event.CAM." + i + ".MD_START", body));
    }

    /** Publishes for the given time, and waits for the last message. */
    public Outcome drive(Duration time) throws IOException {
        Histogram latencies = new Histogram(3);
        long first = pump.published;
        long start = System.nanoTime();
        if (load.window() == 1) {
            pingPong(start + time.toNanos(), latencies);
        } else {
            stream(start + time.toNanos());
        }
        return new Outcome((pump.published - first) * load.subscribers(), (System.nanoTime() - start) / 1e9, latencies);
    }

    /** Gives a late duplicate time to show, then removes the durable subscriptions, which would slow later runs. */
    public void finish() throws IOException {
        long quietUntil = System.nanoTime() + QUIET.toNanos();
        pump.await(() -> System.nanoTime() - quietUntil > 0);
        while (!pump.links.isEmpty()) {
            pump.links.get(0).leave();
            pump.links.remove(0).channel.close();
        }
    }

    @Override
    public void close() throws IOException {
        for (Link link : pump.links) {
            link.channel.close();
        }
        pump.selector.close();
    }

    private Link connect() throws IOException {
        Link link = switch (protocol) {
            case AMQP -> new AmqpLink(pump, load, port);
            case STOMP -> new StompLink(pump, load, port);
            case NATS -> new NatsLink(pump, load, port);
        };
        pump.links.add(link);
        link.handshake();
        return link;
    }

    private void stream(long end) throws IOException {
        int refill = Math.max(1, load.window() / 4); // top up in batches, not message by message
        do {
            pump.await(() -> pump.published - settled() <= load.window() - refill);
            long limit = settled() + load.window();
            while (pump.published < limit) {
                publish();
                if (publisher.out.position() >= Link.WRITE_CHUNK) {
                    pump.turn(false);
                    pump.await(() -> publisher.out.position() == 0);
                }
            }
        } while (System.nanoTime() - end < 0);
        pump.await(() -> settled() == pump.published);
    }

    private void pingPong(long end, Histogram latencies) throws IOException {
        long now;
        do {
            long start = System.nanoTime();
            publish();
            pump.await(() -> settled() == pump.published);
            now = System.nanoTime();
            latencies.recordValue(now - start);
        } while (now - end < 0);
    }

    private void publish() {
        templates[(int) (pump.published % templates.length)].write(publisher, pump.published);
        pump.published++;
    }

    /** Returns how many messages every subscriber has received and, in durable mode, the broker has confirmed. */
    private long settled() {
        long least = load.mode() == Mode.DURABLE ? publisher.confirmed : pump.published;
        for (Link subscriber : subscribers) {
            least = Math.min(least, subscriber.received);
        }
        return least;
    }
}
