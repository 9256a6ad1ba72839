package io.turnout.engine;

import static io.turnout.engine.Fixtures.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Publishes from very many threads, virtual ones where the JDK has them, and checks the heap and each event. */
final class ManyPublishers {
    static final int HEAP_MIB = 256;
    private static final long MIB = 1 << 20;
    private static final boolean VIRTUAL = Runtime.version().feature() >= 21;

    private final Engine engine = Engine.builder().ringSize(1024).start();
    private final Publisher publisher = engine.publisher();
    private final CompletableFuture<Void> reading = new CompletableFuture<>();
    private final int[] nextByThread = new int[20_000];
    private final Subscription reader = engine.subscribe("#", this::check);
    private final long atStart = usedHeap();

    private ManyPublishers() {}

    public static void main(String[] arguments) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        ManyPublishers run = new ManyPublishers();
        long events = switch (arguments[0]) {
            case "busy" -> run.busy(1_000, VIRTUAL ? 2_000 : 400);
            case "waiting" -> run.waiting(VIRTUAL ? 10_000 : 2_000);
            case "batches" -> run.batches(2_000);
            default -> run.ended(VIRTUAL ? 20_000 : 1_000);
        };
        await(() -> run.reader.delivered() == events);
        await(() -> usedHeap() - run.atStart < 4 * MIB);
        run.engine.close();
        assertThat(run.reader.failed()).isZero();
    }

    /** All stay alive once they have published enough to want caches. */
    private long busy(int threads, int each) throws Exception {
        reading.complete(null);
        CountDownLatch published = new CountDownLatch(threads);
        CompletableFuture<Void> end = new CompletableFuture<>();
        List<Thread> started = start(0, threads, thread -> {
            IntStream.range(0, each).forEach(number -> publish(thread, number));
            published.countDown();
            end.join();
        });
        published.await();
        assertThat(usedHeap() - atStart).isLessThan(48 * MIB);
        end.complete(null);
        join(started);
        return (long) threads * each;
    }

    /** All wait for a full ring, in every way of publishing. */
    private long waiting(int threads) throws Exception {
        List<Thread> started = start(0, threads, thread -> {
            IntStream.range(0, thread == 0 ? 2_000 : 5).forEach(number -> publish(thread, number));
        });
        await(() -> started.stream().noneMatch(thread -> thread.getState() == Thread.State.RUNNABLE));
        assertThat(usedHeap() - atStart).isLessThan(8 * MIB + threads * 6_000L);
        reading.complete(null);
        join(started);
        return 2_000 + (threads - 1) * 5L;
    }

    /** All fill a batch while the ring is full. Together these are larger than the heap. */
    private long batches(int threads) throws Exception {
        List<Thread> started = start(0, threads, thread -> {
            byte[] body = Arrays.copyOf(Fixtures.number(thread), 4_000);
            try (Batch batch = publisher.batch()) {
                for (int number = 0; number < 50; number++) {
                    Slice.of(body).putInt(4, number);
                    batch.publish("k", body);
                }
            }
        });
        await(() -> started.stream().noneMatch(thread -> thread.getState() == Thread.State.RUNNABLE));
        assertThat(usedHeap() - atStart).isLessThan(128 * MIB);
        reading.complete(null);
        join(started);
        return threads * 50L;
    }

    private long ended(int threads) throws Exception {
        reading.complete(null);
        for (int first = 0; first < threads; first += 250) {
            join(start(first, 250, thread -> {
                IntStream.range(0, 300).forEach(number -> publish(thread, number));
                publisher.claim("abandoned", 5_000);
            }));
        }
        return threads * 300L;
    }

    private void publish(int thread, int number) {
        byte[] body = Arrays.copyOf(Fixtures.number(thread), 64);
        Slice.of(body).putInt(4, number);
        switch ((thread + number) % 4) {
            case 0 -> publisher.publish("k", body);
            case 1 -> publisher.draft("k").publish(body);
            case 2 -> {
                Claim claim = publisher.claim("k", body.length);
                claim.body().putBytes(0, body, 0, 8);
                claim.commit();
            }
            default -> {
                try (Batch batch = publisher.batch()) {
                    batch.publish("k", body);
                }
            }
        }
    }

    private void check(Event event) {
        reading.join();
        if (event.body().getInt(4) != nextByThread[event.body().getInt(0)]++) {
            throw new IllegalStateException("out of order: " + event);
        }
    }

    private static List<Thread> start(int first, int count, IntConsumer task) throws ReflectiveOperationException {
        ThreadFactory factory = VIRTUAL
                ? (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                        .getMethod("factory")
                        .invoke(Thread.class.getMethod("ofVirtual").invoke(null))
                : Executors.defaultThreadFactory();
        List<Thread> threads = new ArrayList<>();
        IntStream.range(first, first + count).forEach(i -> threads.add(factory.newThread(() -> task.accept(i))));
        threads.forEach(Thread::start);
        return threads;
    }

    private static void join(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static long usedHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
