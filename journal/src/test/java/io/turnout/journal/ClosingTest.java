package io.turnout.journal;

import static io.turnout.journal.Samples.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClosingTest {
    private static final byte[] EMPTY = {};

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {64, 65_536})
    void recordsWhatHandlersPublishForEarlierEvents(int ringSize) {
        try (Engine engine = Engine.builder().ringSize(ringSize).start();
                Journal journal = Journal.attach(engine, directory)) {
            fillEachOrder(engine);
            publish(engine, "order.a", 500);
        }
        assertThat(recorded("fill.a")).isEqualTo(500);
    }

    @Test
    void aPublisherThatGoesOnDoesNotHoldItUp() {
        AtomicBoolean done = new AtomicBoolean();
        try (Engine engine = Engine.builder().ringSize(256).start()) {
            Journal journal = Journal.attach(engine, directory);
            fillEachOrder(engine);
            CompletableFuture<Void> other = inThread(() -> {
                while (!done.get()) {
                    publish(engine, "order.b", 1);
                }
            });
            publish(engine, "order.a", 100);
            journal.close();
            done.set(true);
            other.join();
        }
        assertThat(recorded("fill.a")).isEqualTo(100);
    }

    @Test
    void aPollerThatNobodyPollsDoesNotHoldItUp() {
        try (Engine engine = Engine.builder().ringSize(64).start();
                Journal journal = Journal.attach(engine, directory)) {
            engine.subscription("fill").capacity(1).poller();
            engine.subscribe("order", order -> publish(engine, "fill", 500));
            publish(engine, "order", 1);
        }
        assertThat(recorded("fill")).isEqualTo(500);
    }

    @Test
    void aDiskUnderItsFloorDoesNotHoldItUp() {
        try (Engine engine = Engine.builder().ringSize(64).start();
                Journal journal = Journal.attach(engine, directory)) {
            journal.setMinFreeBytes(Long.MAX_VALUE);
            engine.subscribe("order", order -> publish(engine, "fill", 500));
            publish(engine, "order", 1);
        }
        assertThat(recorded("fill")).isEqualTo(500);
    }

    @Test
    void aHandlerClosesItWithoutWaitingAndLosesNothing() {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            CountDownLatch published = new CountDownLatch(1);
            CompletableFuture<Void> returned = new CompletableFuture<>();
            engine.subscribe("stop", stop -> {
                published.await();
                journal.close();
                returned.complete(null);
            });
            fillEachOrder(engine);
            publish(engine, "stop", 1);
            publish(engine, "order.a", 500);
            published.countDown();
            returned.join();
        }
        assertThat(recorded("fill.a")).isEqualTo(500);
    }

    @Test
    void replaysCloseItAndEachOther() {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            List<CompletableFuture<Playback>> pair = List.of(new CompletableFuture<>(), new CompletableFuture<>());
            CyclicBarrier together = new CyclicBarrier(2);
            for (int i = 0; i < 2; i++) {
                CompletableFuture<Playback> other = pair.get(1 - i);
                pair.get(i).complete(journal.replay().follow().start(event -> {
                    together.await();
                    other.join().close();
                    journal.close();
                }));
            }
            publish(engine, "stop", 1);
            pair.forEach(each -> assertThat(each.join().completion().join()).isOne());
        }
    }

    @Test
    void aHandlerClosesAReplayThatWaitsForRoomInItsRing() {
        Samples.record(directory, 1000, 1);
        try (JournalReader reader = JournalReader.open(directory);
                Engine engine = Engine.builder().ringSize(8).start()) {
            CompletableFuture<Playback> playback = new CompletableFuture<>();
            AtomicInteger begun = new AtomicInteger();
            engine.subscribe("#", event -> {
                await(() -> begun.get() > 8);
                playback.join().close();
            });
            playback.complete(reader.replay().start(event -> {
                begun.incrementAndGet();
                publish(engine, "copy", 1);
            }));
            assertThat(playback.join().completion().join()).isLessThan(1000);
        }
    }

    @Test
    void aFollowerGetsWhatWasPublishedBeforeItIsClosed() {
        AtomicInteger followed = new AtomicInteger();
        try (Engine engine = Engine.start();
                Journal journal = Journal.attach(engine, directory);
                Playback playback = journal.replay().follow().start(event -> {
                    LockSupport.parkNanos(50_000);
                    followed.incrementAndGet();
                })) {
            publish(engine, "order", 500);
        }
        assertThat(followed).hasValue(500);
    }

    @Test
    void whatAClosedJournalMissesIsCountedAndLogged() {
        List<String> lines = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("io.turnout.journal");
        logger.setFilter(line -> !lines.add(line.getMessage()));
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory).record("order").attach(engine);
            publish(engine, "order", 3);
            journal.close();
            publish(engine, "order", 7);
            publish(engine, "quote", 5);
            assertThat(journal.missed()).isEqualTo(7);
            assertThatThrownBy(journal::sync).hasMessageContaining("the journal is closed");
        } finally {
            logger.setFilter(null);
        }
        assertThat(lines)
                .satisfiesExactly(
                        first -> assertThat(first).contains("misses event 3 "),
                        last -> assertThat(last).endsWith("missed 7 events"));
    }

    @Test
    void syncCoversEventsThatWaitForRoomInTheRingOrThrows() throws InterruptedException {
        try (Engine engine = Engine.builder().ringSize(64).start()) {
            Journal journal = Journal.attach(engine, directory);
            engine.subscribe("fill", fill -> LockSupport.parkNanos(100_000));
            CompletableFuture<Throwable> inHandler = new CompletableFuture<>();
            engine.subscribe("order", order -> {
                publish(engine, "fill", 500);
                inHandler.complete(catchThrowable(journal::sync));
            });
            publish(engine, "order", 1);
            assertThat(inHandler.join()).hasMessageContaining("wait for room in the ring");
            journal.sync();
            assertThat(journal.syncedSequence()).isEqualTo(500);
        }
    }

    @Test
    void syncCoversTheCallersOpenBatch() throws InterruptedException {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            openBatch(engine, 10);
            journal.sync();
            assertThat(journal.syncedSequence()).isEqualTo(9);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void recordsTheOpenBatchOfTheThreadThatClosesIt(boolean inHandler) {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            Runnable close = () -> {
                openBatch(engine, 10);
                journal.close();
            };
            if (inHandler) {
                engine.subscribe("stop", stop -> close.run());
                publish(engine, "stop", 1);
            } else {
                close.run();
            }
        }
        assertThat(recorded("order")).isEqualTo(10);
    }

    @Test
    void aFollowerGetsTheOpenBatchOfTheThreadThatClosesIt() {
        try (Engine engine = Engine.start()) {
            Playback playback =
                    Journal.attach(engine, directory).replay().follow().start(event -> {});
            openBatch(engine, 10);
            playback.close();
            assertThat(playback.completion().join()).isEqualTo(10);
        }
    }

    @Test
    void aReplayThatIsCutShortSaysSo() {
        Samples.record(directory, 3000, 1000);
        try (JournalReader reader = JournalReader.open(directory)) {
            assertThatThrownBy(() ->
                            reader.replay().run(event -> Thread.currentThread().interrupt()))
                    .hasMessageContaining("it was interrupted");
            assertThat(Thread.interrupted()).isTrue();
            assertThatThrownBy(() -> reader.replay().run(event -> reader.close()))
                    .hasMessageContaining("its journal was closed");
        }
    }

    @Test
    void anEngineTakesNoSecondJournal(@TempDir Path other) {
        Samples.record(directory, 10, 1);
        try (Engine engine = Engine.start()) {
            Journal.attach(engine, directory);
            assertThatThrownBy(() -> Journal.attach(engine, other)).hasMessageContaining("can have only one");
            assertThat(Samples.publish(engine, 1, 1)).isEqualTo(10);
        }
    }

    private static void openBatch(Engine engine, int count) {
        Publisher batch = engine.publisher().batch();
        for (int i = 0; i < count; i++) {
            batch.publish("order", EMPTY);
        }
    }

    private static void fillEachOrder(Engine engine) {
        engine.subscribe("order.*", order -> {
            LockSupport.parkNanos(100_000);
            publish(engine, "fill." + order.word(1), 1);
        });
    }

    private static void publish(Engine engine, String key, int count) {
        Publisher publisher = engine.publisher();
        for (int i = 0; i < count; i++) {
            publisher.publish(key, EMPTY);
        }
    }

    private static CompletableFuture<Void> inThread(Runnable task) {
        return CompletableFuture.runAsync(task, run -> new Thread(run).start());
    }

    private long recorded(String pattern) {
        try (JournalReader reader = JournalReader.open(directory)) {
            return reader.replay().patterns(pattern).run(event -> {});
        }
    }
}
