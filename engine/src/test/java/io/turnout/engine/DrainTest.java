package io.turnout.engine;

import static io.turnout.engine.Fixtures.EMPTY;
import static io.turnout.engine.Fixtures.await;
import static io.turnout.engine.Fixtures.inThread;
import static io.turnout.engine.Fixtures.number;
import static io.turnout.engine.Fixtures.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Fixtures.Collector;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DrainTest {
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

    @AutoClose
    private final Engine engine = Engine.builder()
            .ringSize(64)
            .lanes(2)
            .errorHandler((subscription, event, error) -> failure.complete(error))
            .start();

    private final Publisher publisher = engine.publisher();

    @Test
    void waitsForAllThatEarlierEventsCauseWhileAnotherPublisherCausesMore() {
        AtomicInteger settled = new AtomicInteger();
        engine.subscribe("order", forward("fill", 3));
        engine.subscription("fill").capacity(4).start(forward("invoice", 1));
        range(0, 2).forEach(i -> engine.subscription("invoice").group("clerks").start(forward("settled", 1)));
        engine.subscribe("settled", event -> settled.addAndGet(event.body().getInt(0)));
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> other = inThread(() -> {
            while (!done.get()) {
                publisher.publish("order", number(0));
            }
        });
        try {
            for (int round = 1; round <= 10; round++) {
                range(0, 5).forEach(i -> publisher.publish("order", number(1)));
                engine.drain();
                assertThat(settled).hasValue(15 * round);
            }
        } finally {
            done.set(true);
            other.join();
        }
    }

    @Test
    void waitsForAChainThatNeverFillsTheRing() {
        Subscription countdown = engine.subscribe("tick", event -> {
            LockSupport.parkNanos(50_000);
            if (event.body().getInt(0) > 1) {
                publisher.publish("tick", number(event.body().getInt(0) - 1));
            }
        });
        publisher.publish("tick", number(200));
        engine.drain();
        assertThat(countdown.delivered()).isEqualTo(200);
    }

    @Test
    void aFullPollerHoldsNothingUpAndLosesNothing() {
        Poller poller = engine.subscription("fill").capacity(2).poller();
        Subscription fills = engine.subscribe("fill", event -> {});
        engine.subscribe("order", forward("fill", 500));
        publisher.publish("order", number(0));
        engine.drain();
        assertThat(fills.delivered()).isEqualTo(500);
        poller.close();
        assertThat(poller.poll(event -> {}, 1000)).isEqualTo(500);
    }

    @Test
    void aPollersEventsAreThereAfterwardsAsFarAsTheyFit() {
        Poller poller = engine.subscription("k").capacity(8).poller();
        range(0, 20).forEach(i -> publisher.publish("k", EMPTY));
        engine.drain();
        assertThat(poller.backlog()).isEqualTo(8);
    }

    @Test
    void isRefusedInAHandler() {
        engine.subscribe("k", event -> engine.drain());
        publisher.publish("k", EMPTY);
        assertThat(failure.join()).hasMessageContaining("would wait for itself");
    }

    @Test
    void throwsWhenInterruptedOrWhenClosingGivesUp() {
        engine.subscribe("k", Collector.stuck());
        publisher.publish("k", EMPTY);
        Thread self = Thread.currentThread();
        CompletableFuture<Void> interrupter = inThread(() -> {
            await(() -> self.getState() == Thread.State.TIMED_WAITING);
            self.interrupt();
        });
        assertThatThrownBy(engine::drain).hasMessageContaining("interrupted");
        assertThat(Thread.interrupted()).isTrue();
        interrupter.join();

        CompletableFuture<Void> draining = inThread(engine::drain);
        engine.close(Duration.ZERO);
        assertThatThrownBy(draining::join).hasMessageContaining("closed before all events had been handled");
    }

    private EventHandler forward(String key, int copies) {
        return event -> range(0, copies).forEach(i -> publisher.publish(key, event.body()));
    }
}
