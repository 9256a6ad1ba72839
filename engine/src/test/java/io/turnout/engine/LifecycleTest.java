package io.turnout.engine;

import static io.turnout.engine.Fixtures.EMPTY;
import static io.turnout.engine.Fixtures.await;
import static io.turnout.engine.Fixtures.inThread;
import static io.turnout.engine.Fixtures.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Fixtures.Collector;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class LifecycleTest {
    @Test
    void closingAtOnceDeliversEverything() {
        for (int round = 0; round < 1000; round++) {
            Subscription subscription;
            try (Engine engine = Engine.builder().ringSize(16).ringBytes(0).start()) {
                SubscriptionBuilder builder = engine.subscription("#");
                subscription = (round % 10 == 0 ? builder.isolated() : builder).start(event -> {});
                engine.publisher().publish("k", EMPTY);
            }
            assertThat(subscription.delivered()).isOne();
        }
    }

    @Test
    void aPublishThatRacesWithCloseIsDeliveredOrRefused() {
        for (int round = 0; round < 20; round++) {
            Engine engine = Engine.builder().ringSize(1024).start();
            Subscription subscription = engine.subscribe("#", event -> {});
            AtomicLong accepted = new AtomicLong();
            Runnable publishing = () -> assertThatThrownBy(() -> {
                        for (Publisher publisher = engine.publisher(); ; accepted.incrementAndGet()) {
                            publisher.publish("k", EMPTY);
                        }
                    })
                    .hasMessage("the engine is closed");
            List<CompletableFuture<Void>> publishers = List.of(inThread(publishing), inThread(publishing));
            await(() -> accepted.get() > 100);
            engine.close();
            publishers.forEach(CompletableFuture::join);
            assertThat(subscription.delivered()).isEqualTo(accepted.get());
            assertThatThrownBy(() -> engine.subscribe("#", event -> {})).hasMessage("the engine is closed");
        }
    }

    @Test
    void aClosedEngineLeavesNoThreadAndCanBeCollected() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        WeakReference<Exchange> insides = useAndClose();
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> thread.getName().startsWith("turnout-"))
                .isSubsetOf(before);
        await(() -> {
            System.gc();
            return insides.get() == null;
        });
    }

    private static WeakReference<Exchange> useAndClose() {
        try (Engine engine = Engine.builder().lanes(2).start()) {
            range(0, 2).forEach(i -> engine.subscribe("#", event -> {}));
            engine.subscription("#").isolated().start(event -> {});
            engine.publisher().publish("k", EMPTY);
            return new WeakReference<>(engine.exchange("amq.topic"));
        }
    }

    @Test
    void aDeadlineEndsAStuckHandlerAndSaysSo() throws InterruptedException {
        Collector stuck = Collector.stuck();
        CompletableFuture<Throwable> failure = new CompletableFuture<>();
        Engine engine = Engine.builder()
                .errorHandler((subscription, event, error) -> failure.complete(error))
                .start();
        Subscription subscription = engine.subscribe("#", stuck);
        range(0, 10).forEach(i -> engine.publisher().publish("k", EMPTY));
        stuck.entered.await();
        assertThat(engine.close(Duration.ofMillis(10))).isFalse();
        assertThat(failure.join()).isInstanceOf(InterruptedException.class);
        assertThat(subscription.delivered()).isOne();
        assertThat(Engine.start().close(Duration.ZERO)).isTrue();
    }

    @Test
    void aDeadlineCutsShortACloseThatWaitsForAHandlerWhichHasLeft() throws InterruptedException {
        Collector stuck = Collector.stuck();
        Engine engine = Engine.builder()
                .errorHandler((subscription, event, error) -> {})
                .start();
        CompletableFuture<Subscription> self = new CompletableFuture<>();
        self.complete(engine.subscription("#").isolated().start(event -> {
            self.join().close();
            stuck.onEvent(event);
        }));
        engine.publisher().publish("k", EMPTY);
        stuck.entered.await();
        CompletableFuture<Void> patient = inThread(engine::close);
        assertThat(engine.close(Duration.ofMillis(20))).isFalse();
        patient.join();
        await(() -> self.join().failed() == 1);
    }

    @Test
    void anInterruptedCallerStillGetsEverythingDelivered() {
        Engine engine = Engine.start();
        Subscription subscription = engine.subscribe("#", event -> Thread.sleep(1));
        range(0, 10).forEach(i -> engine.publisher().publish("k", EMPTY));
        Thread.currentThread().interrupt();
        engine.close();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(subscription.delivered()).isEqualTo(10);
    }

    @Test
    void aHandlerClosesItsEngine() {
        Engine engine = Engine.start();
        CompletableFuture<Thread> lane = new CompletableFuture<>();
        engine.subscribe("#", event -> {
            engine.close();
            lane.complete(Thread.currentThread());
        });
        engine.publisher().publish("k", EMPTY);
        await(() -> !lane.join().isAlive());
        assertThatThrownBy(() -> engine.publisher().publish("k", EMPTY)).hasMessage("the engine is closed");
    }

    @Test
    void handlersRunOnTheFactorysThreads() {
        List<String> names = new CopyOnWriteArrayList<>();
        try (Engine engine = Engine.builder()
                .threadFactory(task -> new Thread(task, "pinned"))
                .start()) {
            EventHandler handler = event -> names.add(Thread.currentThread().getName());
            engine.subscribe("#", handler);
            engine.subscription("#").isolated().start(handler);
            engine.publisher().publish("k", EMPTY);
        }
        assertThat(names).containsExactly("pinned", "pinned");
    }

    @Test
    void whatStallsTheRingIsNamedInTheLog() {
        List<String> messages = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("io.turnout.engine");
        logger.setFilter(line -> !messages.add(line.getMessage()));
        Collector stuck = Collector.stuck();
        try (Engine engine =
                Engine.builder().stallWarning(Duration.ofMillis(10)).start()) {
            engine.subscription("#").name("slow\nwriter").start(stuck);
            engine.subscription("#").name("forgotten").capacity(1).poller();
            range(0, 2).forEach(i -> engine.publisher().publish("k", EMPTY));
            await(() -> messages.size() == 2);
            stuck.release();
        } finally {
            logger.setFilter(null);
        }
        assertThat(messages)
                .anyMatch(line -> line.startsWith("lane 0") && line.contains("'slow?writer'"))
                .anyMatch(line -> line.contains("'forgotten' is full"));
    }

    @Test
    void aStallWarningCanBePublishedToTheFullRing() {
        Logger logger = Logger.getLogger("io.turnout.engine");
        Collector stuck = Collector.stuck();
        CompletableFuture<Void> published = new CompletableFuture<>();
        try (Engine engine = Engine.builder()
                .ringSize(64)
                .stallWarning(Duration.ofMillis(10))
                .start()) {
            logger.setFilter(line -> {
                range(0, 200).forEach(i -> engine.publisher().publish("log", EMPTY));
                return !published.complete(null);
            });
            engine.subscribe("#", stuck);
            engine.publisher().publish("k", EMPTY);
            try {
                assertThat(published).succeedsWithin(Duration.ofSeconds(30));
            } finally {
                logger.setFilter(null);
                stuck.release();
            }
        }
    }
}
