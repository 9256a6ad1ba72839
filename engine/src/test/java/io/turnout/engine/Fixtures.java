package io.turnout.engine;

import static org.assertj.core.api.Assertions.fail;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** What the engine's tests share. */
final class Fixtures {
    static final byte[] EMPTY = {};

    private Fixtures() {}

    static byte[] number(int value) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(value).array();
    }

    static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    static void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                fail("the condition never held");
            }
            LockSupport.parkNanos(100_000);
        }
    }

    static CompletableFuture<Void> inThread(Runnable task) {
        return CompletableFuture.runAsync(task, run -> new Thread(run).start());
    }

    /** A handler that keeps copies, and can be made to wait in its first call. */
    static final class Collector implements EventHandler {
        final List<Event> events = Collections.synchronizedList(new ArrayList<>());
        final CountDownLatch entered = new CountDownLatch(1);
        private final CountDownLatch gate;

        Collector() {
            this(0);
        }

        private Collector(int gateCount) {
            gate = new CountDownLatch(gateCount);
        }

        static Collector stuck() {
            return new Collector(1);
        }

        void release() {
            gate.countDown();
        }

        @Override
        public void onEvent(Event event) throws InterruptedException {
            entered.countDown();
            gate.await();
            events.add(event.copy());
        }

        List<String> keys() {
            return List.copyOf(events).stream()
                    .map(event -> event.key().toString())
                    .toList();
        }

        List<Integer> numbers() {
            return List.copyOf(events).stream()
                    .map(event -> event.body().getInt(0))
                    .toList();
        }
    }
}
