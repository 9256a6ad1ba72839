package io.turnout.benchmarks.bus;

import io.turnout.benchmarks.table.Attempt;
import io.turnout.benchmarks.table.Figure;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One publisher and one subscriber, each with its own connection, and at most five batches on their way. */
final class Traffic {
    static final int BATCH = 1_000;
    static final String[] KEYS = IntStream.range(0, 100)
            .mapToObj(i -> "psim.event.CAM." + i + ".MD_START")
            .toArray(String[]::new);
    static final String PATTERN = "psim.event.#";

    private static final int WINDOW = 5;
    private static final Duration LIMIT = Duration.ofSeconds(60);

    final byte[] body;
    private final boolean oneAtATime;
    private final Semaphore arrival = new Semaphore(0);
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final Semaphore room = new Semaphore(WINDOW);
    private @Nullable Sender sender;
    /** Its count is in the middle, so that the publisher's reads share no cache line with it. */
    private final long[] received = new long[33];

    /** Connects a subscriber that calls {@link #onReceived}, and a publisher. */
    interface Route {
        Sender connect(Traffic traffic) throws Exception;
    }

    /** Sends one message, under the key of this number. */
    interface Sender {
        void send(int key) throws Exception;

        /** Ends a batch. */
        default void flush() throws Exception {}
    }

    Traffic(Shape shape) {
        body = new byte[shape.bodyBytes];
        oneAtATime = shape == Shape.ONE_AT_A_TIME;
    }

    /** Measures a route without JMH, which cannot leave out a peer that is not installed. */
    static Figure rate(Route route, Duration warmUp, Duration measured) {
        return Attempt.<Figure>within(
                LIMIT,
                () -> {
                    Traffic traffic = new Traffic(Shape.SMALL);
                    try {
                        traffic.sendBatch(route);
                        traffic.sendFor(route, warmUp);
                        return new Figure.Score(traffic.sendFor(route, measured), "/s", Double.NaN);
                    } finally {
                        traffic.close();
                    }
                },
                missing -> missing);
    }

    /** Sends a batch. The first call connects. */
    void sendBatch(Route route) throws Exception {
        if (sender == null) {
            sender = route.connect(this);
        }
        awaitRoom(1);
        Sender connected = sender;
        for (int i = 0; i < BATCH; i++) {
            connected.send(i % KEYS.length);
            if (oneAtATime) {
                connected.flush();
                await(arrival, 1);
            }
        }
        connected.flush();
    }

    /** Counts a message, on the subscriber's thread. */
    void onReceived() {
        if (oneAtATime) {
            arrival.release();
        }
        if (++received[16] % BATCH == 0) {
            room.release();
        }
    }

    <T extends AutoCloseable> T own(T resource) {
        opened.push(resource);
        return resource;
    }

    /** Checks that all has arrived, and closes what it owns. */
    void close() throws Exception {
        try {
            awaitRoom(WINDOW);
        } finally {
            while (!opened.isEmpty()) {
                opened.pop().close();
            }
        }
    }

    /** Returns the rate. The time runs from an empty route to an empty one, so that every message counted has arrived. */
    private double sendFor(Route route, Duration time) throws Exception {
        awaitRoom(WINDOW);
        room.release(WINDOW);
        long start = System.nanoTime();
        long count = 0;
        for (; System.nanoTime() - start < time.toNanos(); count += BATCH) {
            sendBatch(route);
        }
        awaitRoom(WINDOW);
        room.release(WINDOW);
        return count * 1e9 / (System.nanoTime() - start);
    }

    private void awaitRoom(int batches) throws InterruptedException {
        await(room, batches);
    }

    private static void await(Semaphore permits, int count) throws InterruptedException {
        if (!permits.tryAcquire(count, 10, TimeUnit.SECONDS)) {
            throw new IllegalStateException("messages were lost");
        }
    }
}
