package io.turnout.benchmarks.load;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Drives a broker on loopback with a {@link Load}. A message that is lost, repeated or reordered, or an error from the
 * broker, throws {@link IOException}.
 */
public final class Generator implements AutoCloseable {
    private static final Duration QUIET = Duration.ofMillis(50);

    /** More subscribers than this share connections. */
    private static final int MOST_CONNECTIONS = 100;

    private static final int REQUESTS_AT_ONCE = 1000;

    private final Pump pump = new Pump();
    private final Load load;
    private final List<Inbox> inboxes = new ArrayList<>();
    private final Publishers publishers;
    private @Nullable Churn churn;

    /**
     * What one stretch of driving did.
     *
     * @param latencyNanos empty unless the rate was fixed or one message was in flight
     */
    public record Outcome(long delivered, double seconds, Histogram latencyNanos) {
        /** Returns the deliveries in a second, to all subscribers together. */
        public double rate() {
            return delivered / seconds;
        }
    }

    /** Connects without TLS, logs in as the guest and subscribes. */
    public Generator(Protocol protocol, int port, Load load) throws IOException {
        this(new Address(protocol, port, null), load);
    }

    /** Connects, logs in as the guest and subscribes. */
    public Generator(Address address, Load load) throws IOException {
        this.load = load;
        try {
            subscribe(address);
            bindIdle(address);
            publishers = new Publishers(pump, address, load, this::received);
        } catch (IOException | RuntimeException e) {
            pump.close();
            throw e;
        }
    }

    /** Publishes for the given time, and waits for the last message. */
    public Outcome drive(Duration time) throws IOException {
        return drive(time, Long.MAX_VALUE / 2);
    }

    /** As {@link #drive(Duration)}, but a load without latencies stops early after this many messages. */
    public Outcome drive(Duration time, long most) throws IOException {
        Histogram latencies = new Histogram(3);
        long first = pump.published;
        long start = System.nanoTime();
        if (load.offered() > 0) {
            new FixedRate(pump, publishers, load.offered()).offer(time, latencies);
        } else if (load.window() == 1) {
            pingPong(start + time.toNanos(), latencies);
        } else {
            stream(start + time.toNanos(), first + most);
        }
        return new Outcome((pump.published - first) * load.subscribers(), (System.nanoTime() - start) / 1e9, latencies);
    }

    /** Gives a late duplicate time to show, then removes the durable subscriptions, which would slow later runs. */
    public void finish() throws IOException {
        long quietUntil = System.nanoTime() + QUIET.toNanos();
        pump.await(() -> System.nanoTime() - quietUntil > 0);
        pump.leave();
    }

    @Override
    public void close() throws IOException {
        pump.close();
    }

    private void subscribe(Address address) throws IOException {
        int connections = Math.min(load.subscribers(), MOST_CONNECTIONS);
        for (int i = 0; i < connections; i++) {
            Link link = address.connect(pump, load);
            int subscriptions = (load.subscribers() + i) / connections;
            link.inbox = new Inbox(pump, load, subscriptions);
            inboxes.add(link.inbox);
            for (int number = 0; number < subscriptions; number++) {
                link.subscribe(number);
            }
            link.awaitReplies();
        }
    }

    private void bindIdle(Address address) throws IOException {
        if (load.idleBindings() == 0) {
            return;
        }
        Link link = address.connect(pump, load);
        for (int number = 0; number < load.idleBindings(); number++) {
            link.bindIdle(number);
            if (number % REQUESTS_AT_ONCE == 0) {
                link.awaitReplies();
            }
        }
        link.awaitReplies();
        churn = load.feature() == Feature.CHURN ? new Churn((AmqpLink) link) : null;
    }

    private void stream(long end, long last) throws IOException {
        do {
            publishers.topUp(last);
            if (churn != null) {
                churn.catchUp();
            }
        } while (System.nanoTime() - end < 0 && pump.published < last);
        publishers.awaitSettled();
    }

    private void pingPong(long end, Histogram latencies) throws IOException {
        long now;
        do {
            long start = System.nanoTime();
            publishers.publish();
            publishers.awaitSettled();
            now = System.nanoTime();
            latencies.recordValue(now - start);
        } while (now - end < 0);
    }

    private long received() {
        long least = Long.MAX_VALUE;
        for (int i = 0; i < inboxes.size(); i++) {
            least = Math.min(least, inboxes.get(i).received());
        }
        return least;
    }
}
