package io.turnout.engine;

import static io.turnout.engine.Fixtures.EMPTY;
import static io.turnout.engine.Fixtures.await;
import static io.turnout.engine.Fixtures.inThread;
import static io.turnout.engine.Fixtures.number;
import static io.turnout.engine.Fixtures.range;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Fixtures.Collector;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SubscriptionClosingTest {
    enum Kind {
        LANE,
        ISOLATED,
        GROUP,
        BY_KEY;

        /** A small ring of its own, so that most events wait in the engine's. */
        SubscriptionBuilder of(Engine engine, String pattern) {
            SubscriptionBuilder builder = engine.subscription(pattern);
            return switch (this) {
                case LANE -> builder;
                case ISOLATED -> builder.capacity(4);
                case GROUP -> builder.capacity(4).group(pattern);
                case BY_KEY -> builder.capacity(4).groupByKey(pattern);
            };
        }
    }

    private final Engine engine = Engine.builder()
            .ringSize(1024)
            .lanes(2)
            .errorHandler((subscription, event, error) -> {})
            .start();
    private final Publisher publisher = engine.publisher();
    private final Collector stuck = Collector.stuck();

    @AfterEach
    void closeEngine() {
        stuck.release();
        engine.close();
    }

    @ParameterizedTest
    @EnumSource
    void closeDeliversWhatWasPublishedBeforeItAndNothingLater(Kind kind) {
        Subscription subscription = kind.of(engine, "k").start(stuck);
        publish(500);
        CompletableFuture<Void> closing = inThread(subscription::close);
        await(() -> engine.explain("k").isEmpty());
        publisher.publish("k", number(500));
        stuck.release();
        closing.join();
        assertThat(stuck.numbers()).isEqualTo(range(0, 500));
        assertThat(subscription.dropped()).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"GROUP", "BY_KEY"})
    void membersThatCloseTogetherLeaveNothing(Kind kind) {
        for (int round = 0; round < 200; round++) {
            Collector got = Collector.stuck();
            List<Subscription> members = range(0, 2 + round % 2).stream()
                    .map(i -> kind.of(engine, "#").start(got))
                    .toList();
            range(0, 50).forEach(i -> publisher.publish("k" + i % 20, number(i)));
            var closing = closeAtOnce(members);
            await(() -> engine.explain("k").isEmpty());
            got.release();
            closing.forEach(CompletableFuture::join);
            assertThat(got.numbers()).containsExactlyInAnyOrderElementsOf(range(0, 50));
        }
    }

    @ParameterizedTest
    @EnumSource
    void closeDeliversTheCallersOpenBatch(Kind kind) {
        Collector got = new Collector();
        Subscription subscription = kind.of(engine, "k").start(got);
        Batch batch = publisher.batch();
        range(0, 10).forEach(i -> batch.publish("k", number(i)));
        subscription.close();
        assertThat(got.numbers()).isEqualTo(range(0, 10));
    }

    @Test
    void aKeyStaysInOrderWhenItsGroupIsJoinedWhileTheLastMemberCloses() {
        Subscription first = Kind.BY_KEY.of(engine, "k").start(stuck);
        publish(100);
        CompletableFuture<Void> closing = inThread(first::close);
        await(() -> engine.explain("k").isEmpty());
        Subscription next = Kind.BY_KEY.of(engine, "k").start(event -> stuck.events.add(event.copy()));
        publisher.publish("k", number(100));
        await(() -> next.backlog() + next.delivered() == 1);
        stuck.release();
        closing.join();
        next.close();
        assertThat(stuck.numbers()).isEqualTo(range(0, 101));
    }

    @ParameterizedTest
    @EnumSource
    void closeDeliversWhatAPollerThatNobodyPollsKeepsInTheSpill(Kind kind) throws InterruptedException {
        Collector got = new Collector();
        Subscription subscription = kind.of(engine, "k").start(got);
        Poller forgotten = engine.subscription("k").capacity(1).poller();
        publishFromAHandler(3000);
        subscription.close();
        assertThat(got.numbers()).isEqualTo(range(0, 3000));
        forgotten.close();
        assertThat(forgotten.poll(event -> {}, 5000)).isEqualTo(3000);
    }

    @Test
    void aClosedPollerKeepsItsRemainder() {
        Poller poller = engine.subscription("k").capacity(4).poller();
        publish(500);
        poller.close();
        publish(5000);
        Collector got = new Collector();
        assertThat(poller.poll(got, 1000)).isEqualTo(500);
        assertThat(got.numbers()).isEqualTo(range(0, 500));
    }

    @ParameterizedTest
    @EnumSource
    void aHandlerThatClosesItselfStopsAndTheRestIsCounted(Kind kind) throws InterruptedException {
        CompletableFuture<Subscription> self = new CompletableFuture<>();
        self.complete(kind.of(engine, "k").start(event -> {
            stuck.onEvent(event);
            self.join().close();
        }));
        publishFromAHandler(3000);
        stuck.release();
        engine.close();
        assertThat(self.join().delivered()).isOne();
        assertThat(self.join().dropped()).isEqualTo(2999);
    }

    @ParameterizedTest
    @EnumSource
    void handlersThatCloseEachOtherDoNotWaitAndLoseNothing(Kind kind) {
        CompletableFuture<Subscription> left = new CompletableFuture<>();
        CompletableFuture<Subscription> right = new CompletableFuture<>();
        CyclicBarrier together = new CyclicBarrier(3);
        left.complete(kind.of(engine, "k").start(closing(right, together)));
        right.complete(kind.of(engine, "#").start(closing(left, together)));
        publish(500);
        meet(together);
        engine.close();
        assertThat(List.of(left.join(), right.join()))
                .extracting(Subscription::delivered)
                .containsOnly(500L);
    }

    @Test
    void handlersOfTwoEnginesThatCloseEachOtherDoNotDeadlock() {
        Engine other = Engine.start();
        CompletableFuture<Subscription> here = new CompletableFuture<>();
        CompletableFuture<Subscription> there = new CompletableFuture<>();
        CyclicBarrier together = new CyclicBarrier(3);
        here.complete(engine.subscribe("k", closing(there, together)));
        there.complete(other.subscribe("k", closing(here, together)));
        engine.subscription("end").isolated().start(closing(CompletableFuture.completedFuture(other), together));
        other.subscription("end").isolated().start(closing(CompletableFuture.completedFuture(engine), together));
        for (String key : List.of("k", "end")) {
            List.of(engine, other).forEach(each -> each.publisher().publish(key, number(0)));
            meet(together);
        }
        assertThat(other.close(Duration.ofSeconds(30))).isTrue();
        assertThat(engine.close(Duration.ofSeconds(30))).isTrue();
    }

    @Test
    void closeDoesNotWaitForAnotherHandlerOfTheLaneWhenNothingIsLeft() throws InterruptedException {
        Subscription quick = engine.subscription("quick").lane(0).start(event -> {});
        engine.subscription("k").lane(0).start(stuck);
        publisher.publish("quick", EMPTY);
        publish(10);
        stuck.entered.await();
        quick.close();
        assertThat(quick.delivered()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptEndsTheWaitForAStuckHandlerButNotTheDelivery(Kind kind) throws InterruptedException {
        Subscription subscription = kind.of(engine, "k").start(stuck);
        publish(500);
        Thread closer = new Thread(subscription::close);
        closer.start();
        await(() -> closer.getState() == Thread.State.TIMED_WAITING);
        closer.interrupt();
        closer.join(30_000);
        assertThat(closer.isAlive()).isFalse();
        stuck.release();
        engine.close();
        assertThat(stuck.numbers()).isEqualTo(range(0, 500));
    }

    @ParameterizedTest
    @EnumSource
    void aCallerThatWasInterruptedBeforeStillWaits(Kind kind) {
        Subscription subscription = kind.of(engine, "k").start(event -> Thread.sleep(1));
        publish(20);
        Thread.currentThread().interrupt();
        subscription.close();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(subscription.delivered()).isEqualTo(20);
    }

    @ParameterizedTest
    @EnumSource
    void theEnginesDeadlineEndsACloseAndCountsTheRest(Kind kind) throws InterruptedException {
        Subscription subscription = kind.of(engine, "k").start(stuck);
        publish(500);
        stuck.entered.await();
        CompletableFuture<Void> closing = inThread(subscription::close);
        assertThat(engine.close(Duration.ZERO)).isFalse();
        closing.join();
        assertThat(subscription.delivered()).isOne();
        assertThat(subscription.dropped()).isEqualTo(499);
    }

    @ParameterizedTest
    @EnumSource
    void everyEarlierEventIsDeliveredOrCountedBesideABusyPublisher(Kind kind) {
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> noise = inThread(() -> {
            while (!done.get()) {
                publisher.publish("noise", EMPTY);
            }
        });
        try {
            for (int round = 0; round < 60; round++) {
                AtomicLong handled = new AtomicLong();
                Subscription subscription = kind.of(engine, "k").start(event -> handled.incrementAndGet());
                publish(100);
                if (round % 2 == 0) {
                    subscription.close();
                    assertThat(subscription.dropped()).isZero();
                } else {
                    subscription.discard();
                }
                assertThat(handled.get() + subscription.dropped()).isEqualTo(100);
            }
        } finally {
            done.set(true);
            noise.join();
        }
    }

    /** The threads spin, since a barrier that parks them wakes one after the other. */
    private static List<CompletableFuture<Void>> closeAtOnce(List<Subscription> members) {
        AtomicInteger absent = new AtomicInteger(members.size());
        return members.stream()
                .map(member -> inThread(() -> {
                    absent.decrementAndGet();
                    while (absent.get() > 0) {
                        Thread.onSpinWait();
                    }
                    member.close();
                }))
                .toList();
    }

    private void publish(int count) {
        range(0, count).forEach(i -> publisher.publish("k", number(i)));
    }

    /** What the ring has no room for goes to the spill. */
    private void publishFromAHandler(int count) throws InterruptedException {
        CountDownLatch published = new CountDownLatch(1);
        engine.subscription("start").isolated().start(event -> {
            publish(count);
            published.countDown();
        });
        publisher.publish("start", EMPTY);
        published.await();
    }

    private static EventHandler closing(CompletableFuture<? extends AutoCloseable> other, CyclicBarrier together) {
        return event -> {
            if (event.body().getInt(0) == 0) {
                together.await();
                other.join().close();
            }
        };
    }

    private static void meet(CyclicBarrier barrier) {
        try {
            barrier.await();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
