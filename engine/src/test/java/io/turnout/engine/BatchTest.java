package io.turnout.engine;

import static io.turnout.engine.Fixtures.EMPTY;
import static io.turnout.engine.Fixtures.await;
import static io.turnout.engine.Fixtures.inThread;
import static io.turnout.engine.Fixtures.number;
import static io.turnout.engine.Fixtures.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Fixtures.Collector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A batch takes consecutive sequences, or is refused whole. */
class BatchTest {
    private final Collector got = new Collector();

    @Test
    void drainSendsTheCallersOpenBatchWhichCanThenGoOn() {
        try (Engine engine = Engine.start();
                Batch batch = engine.publisher().batch()) {
            engine.subscribe("k", got);
            for (int i = 0; i < 3; i++) {
                batch.publish("k", number(i));
                engine.drain();
                assertThat(got.numbers()).isEqualTo(range(0, i + 1));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"200, 64, false", "1000, 4, false", "5, 40000, false", "200, 64, true"})
    void anotherPublisherNeverGetsBetweenItsEvents(int count, int bodyBytes, boolean fromHandler) {
        try (Engine engine = Engine.start()) {
            engine.subscribe("batch", got);
            if (fromHandler) {
                engine.subscribe("go", event -> publishBesideAnother(engine, count, bodyBytes));
                engine.publisher().publish("go", EMPTY);
            } else {
                publishBesideAnother(engine, count, bodyBytes);
            }
            await(() -> got.events.size() == count);
        }

        assertThat(got.numbers()).isEqualTo(range(0, count));
        assertInRunsOf(count);
        assertThat(got.events)
                .extracting(Event::recordedTimeNanos)
                .containsOnly(got.events.get(0).timeNanos());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneThatNeedsTheWholeRingGetsItBesideAFlood(boolean fromHandler) {
        AtomicBoolean flooding = new AtomicBoolean(true);
        try (Engine engine = Engine.builder().ringSize(512).start()) {
            Publisher publisher = engine.publisher();
            Runnable fillRing = () -> {
                try (Batch batch = publisher.batch()) {
                    range(0, 512).forEach(i -> batch.publish("batch", Arrays.copyOf(number(i), 100)));
                }
            };
            engine.subscribe("batch", got);
            engine.subscribe("go", event -> fillRing.run());
            CompletableFuture<Void> flood = inThread(() -> {
                while (flooding.get()) {
                    publisher.publish("other", EMPTY);
                }
            });
            for (int round = 0; round < 20; round++) {
                if (fromHandler) {
                    publisher.publish("go", EMPTY);
                } else {
                    fillRing.run();
                }
            }
            await(() -> got.events.size() == 20 * 512);
            flooding.set(false);
            flood.join();
        }

        assertInRunsOf(512);
    }

    @ParameterizedTest
    @CsvSource({"1025, 100", "100, 100000"})
    void oneThatIsTooLargeIsRefusedWhole(int count, int bodyBytes) {
        try (Engine engine =
                Engine.builder().ringSize(1024).ringBytes(1 << 20).spillBytes(0).start()) {
            engine.subscribe("#", got);
            Publisher publisher = engine.publisher();
            publisher.publish("before", EMPTY);

            assertThatThrownBy(() -> {
                        try (Batch batch = publisher.batch()) {
                            range(0, count).forEach(i -> batch.publish("refused", new byte[bodyBytes]));
                        }
                    })
                    .hasMessageContaining("the batch is too large");

            publisher.publish("after", EMPTY);
        }
        assertThat(got.keys()).containsExactly("before", "after");
    }

    @Test
    void anotherPublishOfItsThreadFollowsAFullOne() {
        try (Engine engine = Engine.builder().ringSize(16).start()) {
            engine.subscribe("#", got);
            Batch batch = engine.publisher().batch();
            range(0, 16).forEach(i -> batch.publish("k", number(i)));

            assertThat(engine.publisher().publish("k", number(16))).isEqualTo(16);
        }
        assertThat(got.numbers()).isEqualTo(range(0, 17));
    }

    @Test
    void oneThatIsLeftOpenIsSentWhenItsThreadEndsOrClosesTheEngine() {
        try (Engine engine = Engine.start()) {
            engine.subscribe("#", got);
            range(0, 100)
                    .forEach(i -> inThread(() -> engine.publisher().batch().publish("k", number(i)))
                            .join());
            await(() -> got.events.size() == 100);
            engine.publisher().batch().publish("k", number(100));
        }
        assertThat(got.numbers()).containsExactlyInAnyOrderElementsOf(range(0, 101));
    }

    @Test
    void oneThatAnotherThreadStillHoldsAtTheCloseIsLogged() {
        Logger log = Logger.getLogger("io.turnout.engine");
        List<String> logged = new CopyOnWriteArrayList<>();
        log.setFilter(record -> !logged.add(record.getMessage()));
        CompletableFuture<Void> held = new CompletableFuture<>();
        CompletableFuture<Void> closed = new CompletableFuture<>();
        CompletableFuture<Void> holder;
        try (Engine engine = Engine.start()) {
            holder = inThread(() -> {
                try (Batch batch = engine.publisher().batch()) {
                    range(0, 3).forEach(i -> batch.publish("k", EMPTY));
                    held.complete(null);
                    closed.join();
                }
            });
            held.join();
        } finally {
            log.setFilter(null);
            closed.complete(null);
        }

        assertThat(logged).anyMatch(line -> line.startsWith("3 events were not published"));
        assertThatThrownBy(holder::join).hasMessageContaining("the engine is closed");
    }

    @Test
    void closingThrowsWhileAnotherThreadHoldsItsEvents() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        try (Engine engine = Engine.start()) {
            engine.subscribe("#", got);
            Publisher publisher = engine.publisher();
            Batch batch = publisher.batch();
            pool.submit(() -> batch.publish("k", number(0))).get();
            assertThatThrownBy(batch::close).hasMessageContaining("another thread");
            pool.submit(batch::flush).get();
            pool.submit(() -> publisher.batch().publish("k", number(1))).get();
            batch.close(); // that thread's own batch is no concern of this one
        } finally {
            pool.shutdown();
        }
        assertThat(got.numbers()).startsWith(0);
    }

    private static void publishBesideAnother(Engine engine, int count, int bodyBytes) {
        try (Batch batch = engine.publisher().batch()) {
            for (int i = 0; i < count; i++) {
                byte[] body = Arrays.copyOf(number(i), bodyBytes);
                switch (i % 3) {
                    case 0 -> batch.publish("batch", body);
                    case 1 -> batch.draft("batch").publish(body);
                    default -> assertThat(batch.tryPublish("batch", body)).isTrue();
                }
                inThread(() -> engine.publisher().publish("other", EMPTY)).join();
            }
        }
    }

    private void assertInRunsOf(int count) {
        List<Event> events = new ArrayList<>(got.events);
        for (int i = 0; i < events.size(); i++) {
            assertThat(events.get(i).sequence() - events.get(i - i % count).sequence())
                    .isEqualTo(i % count);
        }
    }
}
