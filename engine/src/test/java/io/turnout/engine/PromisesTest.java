package io.turnout.engine;

import static io.turnout.engine.Fixtures.EMPTY;
import static io.turnout.engine.Fixtures.await;
import static io.turnout.engine.Fixtures.inThread;
import static io.turnout.engine.Fixtures.number;
import static io.turnout.engine.Fixtures.range;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Fixtures.Collector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The four promises of docs/architecture.md that the engine makes alone, on shared lanes and in isolation. */
class PromisesTest {
    private final List<Throwable> failures = new CopyOnWriteArrayList<>();
    private final EngineBuilder builder =
            Engine.builder().errorHandler((subscription, event, error) -> failures.add(error));

    @AfterEach
    void noHandlerFailed() {
        assertThat(failures).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void eachEventArrivesOnceAndInItsPublishersOrder(WaitStrategy strategy) {
        int publishers = 4;
        int events = 10_000;
        int[][] next = new int[3][publishers];
        try (Engine engine =
                builder.ringSize(4096).lanes(2).waitStrategy(strategy).start()) {
            for (int i = 0; i < next.length; i++) {
                int[] expected = next[i];
                subscription(engine, i == 0, "p.*", "#", "p.#").start(event -> {
                    int publisher = event.word(1).getByte(0) - '0';
                    assertThat(event.body().getInt(0)).isEqualTo(expected[publisher]++);
                });
            }
            Publisher shared = engine.publisher();
            range(0, publishers).stream()
                    .map(id -> inThread(() -> {
                        Publisher publisher = id < 2 ? shared : engine.publisher();
                        range(0, events).forEach(i -> publisher.publish("p." + id, number(i)));
                    }))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        for (int[] received : next) {
            assertThat(received).containsOnly(events);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void subscriptionsThatComeAndGoUnderTrafficSeeAllTheirEventsAndNoOthers(boolean isolated) {
        AtomicBoolean done = new AtomicBoolean();
        try (Engine engine = builder.ringSize(256).start()) {
            List<CompletableFuture<Void>> noise = range(0, 2).stream()
                    .map(id -> inThread(() -> {
                        Publisher publisher = engine.publisher();
                        Key key = publisher.resolve("k" + id + ".noise");
                        while (!done.get()) {
                            publisher.publish(key, EMPTY);
                        }
                    }))
                    .toList();
            try {
                for (int round = 0; round < 60; round++) {
                    subscribeAndLeave(engine, isolated, "k" + round % 2);
                }
            } finally {
                done.set(true);
            }
            noise.forEach(CompletableFuture::join);
        }
    }

    private static void subscribeAndLeave(Engine engine, boolean isolated, String prefix) {
        AtomicBoolean sawMarker = new AtomicBoolean();
        AtomicBoolean closed = new AtomicBoolean();
        Subscription subscription = subscription(engine, isolated, prefix + ".*")
                .start(event -> {
                    assertThat(event.word(0).contentEquals(prefix)).isTrue();
                    sawMarker.compareAndSet(false, event.word(1).contentEquals("marker"));
                    assertThat(closed).isFalse();
                });
        engine.publisher().publish(prefix + ".marker", EMPTY);
        await(sawMarker::get);
        subscription.close();
        closed.set(true);
    }

    @Test
    void anEventRoutedToAClosedSubscriptionNeverReachesTheOneThatTookItsId() {
        Collector successor = new Collector();
        try (Engine engine = builder.start()) {
            Subscription first = engine.subscribe("old", event -> {});
            Claim slowPublisher = engine.publisher().claim("old", 0);
            first.close();
            engine.subscribe("new", successor);
            slowPublisher.commit();
            engine.publisher().publish("new", EMPTY);
        }
        assertThat(successor.keys()).containsExactly("new");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void discardWaitsForTheRunningHandler(boolean isolated) throws InterruptedException {
        Collector stuck = Collector.stuck();
        try (Engine engine = builder.start()) {
            Subscription subscription = subscription(engine, isolated, "#").start(stuck);
            range(0, 3).forEach(i -> engine.publisher().publish("k", number(i)));
            stuck.entered.await();
            AtomicInteger handledAtClose = new AtomicInteger();
            CompletableFuture<Void> closing = inThread(() -> {
                subscription.discard();
                handledAtClose.set(stuck.events.size());
            });
            await(() -> subscription.dropped() == 2); // its bindings go a moment before its calls stop
            stuck.release();
            closing.join();
            assertThat(handledAtClose).hasValue(1);
            assertThat(subscription.dropped()).isEqualTo(2);
        }
        assertThat(stuck.numbers()).containsExactly(0);
    }

    @Test
    void discardDoesNotWaitForAnotherHandlerOfTheLane() throws InterruptedException {
        Collector stuck = Collector.stuck();
        Collector leaving = new Collector();
        try (Engine engine = builder.start()) {
            engine.subscribe("first", stuck);
            Subscription other = engine.subscribe("second", leaving);
            List.of("first", "second").forEach(key -> engine.publisher().publish(key, EMPTY));
            stuck.entered.await();
            other.discard();
            assertThat(other.dropped()).isOne();
            stuck.release();
        }
        assertThat(leaving.events).isEmpty();
    }

    @Test
    void aFullRingPushesBackAndLosesNothing() {
        Collector stuck = Collector.stuck();
        try (Engine engine = builder.ringSize(8).start()) {
            engine.subscribe("#", stuck);
            Publisher publisher = engine.publisher();
            range(0, 8)
                    .forEach(i ->
                            assertThat(publisher.tryPublish("k", number(i))).isTrue());
            assertThat(publisher.tryPublish("k", number(-1))).isFalse();
            Thread waiting = new Thread(() -> range(8, 100).forEach(i -> publisher.publish("k", number(i))));
            waiting.start();
            await(() -> waiting.getState() == Thread.State.TIMED_WAITING);
            stuck.release();
            await(() -> !waiting.isAlive());
        }
        assertThat(stuck.numbers()).isEqualTo(range(0, 100));
    }

    @Test
    void largeEventsFillTheRingByBytes() {
        Collector stuck = Collector.stuck();
        try (Engine engine = builder.start()) {
            engine.subscribe("#", stuck);
            byte[] megabyte = new byte[1 << 20];
            long accepted = range(0, 100).stream()
                    .filter(i -> engine.publisher().tryPublish("k", megabyte))
                    .count();
            stuck.release();
            assertThat(accepted).isEqualTo(8);
        }
        assertThat(stuck.events).hasSize(8);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHandlerPublishesSubscribesAndUnsubscribesOnAFullRing(boolean isolated) {
        Collector copies = new Collector();
        try (Engine engine = builder.ringSize(4).start()) {
            Publisher publisher = engine.publisher();
            engine.subscribe("out", copies);
            subscription(engine, isolated, "in").start(event -> {
                for (int i = 0; i < 10; i++) {
                    publisher.publish("out", number(10 * event.body().getInt(0) + i));
                }
                engine.subscribe("out", ignored -> {}).close();
            });
            range(0, 1_000).forEach(i -> publisher.publish("in", number(i)));
        }
        assertThat(copies.numbers()).isEqualTo(range(0, 10_000));
    }

    @Test
    void aForwardingHandlerIsNotStarvedByAFlatOutPublisher() {
        Subscription out;
        try (Engine engine = builder.ringSize(1024).spillBytes(1 << 20).start()) {
            Publisher publisher = engine.publisher();
            out = engine.subscribe("out", event -> {});
            engine.subscribe("in", event -> publisher.publish("out", event.body()));
            byte[] body = new byte[100];
            range(0, 200_000).forEach(i -> publisher.publish("in", body));
        }
        assertThat(out.delivered()).isEqualTo(200_000);
    }

    @Test
    void handlersOfTwoEnginesPublishToEachOther() {
        try (Engine near = builder.ringSize(64).start();
                Engine far = builder.start()) {
            Subscription answers = near.subscribe("answer", event -> {});
            near.subscribe("question", event -> far.publisher().publish("question", EMPTY));
            far.subscribe("question", event -> near.publisher().publish("answer", EMPTY));
            range(0, 5_000).forEach(i -> near.publisher().publish("question", EMPTY));
            await(() -> answers.delivered() == 5_000);
        }
    }

    @Test
    void aHandlerThatForwardsToAnotherEngineIsPushedBack() {
        Collector stuck = Collector.stuck();
        CompletableFuture<Thread> lane = new CompletableFuture<>();
        try (Engine far = builder.ringSize(4).spillBytes(0).start();
                Engine near = builder.ringSize(64).start()) {
            far.subscribe("#", stuck);
            near.subscribe("#", event -> {
                lane.complete(Thread.currentThread());
                far.publisher().publish("k", event.body());
            });
            range(0, 50).forEach(i -> near.publisher().publish("k", number(i)));
            await(() -> lane.join().getState() == Thread.State.TIMED_WAITING);
            stuck.release();
        }
        assertThat(stuck.numbers()).isEqualTo(range(0, 50));
    }

    @Test
    void pastTheSpillsLimitPublishThrowsAndAllThatWasAcceptedArrives() {
        Collector copies = new Collector();
        List<Integer> accepted = new ArrayList<>();
        AtomicReference<Exception> refusal = new AtomicReference<>();
        try (Engine engine = builder.ringSize(4).spillBytes(64 << 10).start()) {
            engine.subscribe("out", copies);
            engine.subscribe("in", event -> {
                for (int i = 0; i < 10_000; i++) {
                    try {
                        engine.publisher().publish("out", number(i));
                        accepted.add(i);
                    } catch (IllegalStateException full) {
                        refusal.set(full);
                    }
                }
            });
            engine.publisher().publish("in", EMPTY);
        }
        assertThat(refusal.get()).hasMessageContaining("spill's limit of 65536 bytes");
        assertThat(copies.numbers()).hasSizeBetween(1_000, 3_000).isEqualTo(accepted);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHandlerClosesItself(boolean isolated) {
        CompletableFuture<Subscription> self = new CompletableFuture<>();
        try (Engine engine = builder.start()) {
            self.complete(subscription(engine, isolated, "#")
                    .start(event -> self.join().close()));
            range(0, 100).forEach(i -> engine.publisher().publish("k", EMPTY));
        }
        assertThat(self.join().delivered()).isOne();
    }

    @Test
    void aHandlerThatThrowsHarmsNoOther() {
        Collector healthy = new Collector();
        Subscription broken;
        try (Engine engine = builder.start()) {
            broken = engine.subscribe("#", event -> {
                Thread.currentThread().interrupt();
                throw new StackOverflowError("on " + event.body().getInt(0));
            });
            engine.subscribe("#", event -> Thread.currentThread().interrupt());
            engine.subscribe("#", healthy);
            range(0, 3).forEach(i -> engine.publisher().publish("k", number(i)));
        }
        assertThat(healthy.numbers()).containsExactly(0, 1, 2);
        assertThat(broken.failed()).isEqualTo(3);
        assertThat(failures).extracting(Throwable::getMessage).containsExactly("on 0", "on 1", "on 2");
        failures.clear();
    }

    private static SubscriptionBuilder subscription(Engine engine, boolean isolated, String... patterns) {
        return isolated ? engine.subscription(patterns).capacity(1024) : engine.subscription(patterns);
    }
}
