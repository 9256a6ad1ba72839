package io.turnout.engine;

import static io.turnout.engine.Fixtures.await;
import static io.turnout.engine.Fixtures.number;
import static io.turnout.engine.Fixtures.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FlowTest {
    private final Engine engine = Engine.start();
    private final Recorder recorder = new Recorder();

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    @Test
    void deliversOnDemandAndCompletesAfterTheLastEvent() {
        engine.subscription("#").capacity(8).flow().subscribe(recorder);
        range(0, 100).forEach(i -> engine.publisher().publish("k", number(i)));
        recorder.subscription.request(3);
        await(() -> recorder.events.size() >= 3);
        engine.close();
        assertThat(recorder.events).hasSize(3);
        assertThat(recorder.end).isNotDone();

        recorder.subscription.request(Long.MAX_VALUE);
        recorder.subscription.request(Long.MAX_VALUE);
        recorder.end.join();
        assertThat(recorder.events).extracting(event -> event.body().getInt(0)).isEqualTo(range(0, 100));
    }

    @Test
    void eventsThatComeAfterTheDemandAreDeliveredAndCancelUnbinds() {
        engine.subscription("#").flow(Runnable::run).subscribe(recorder);
        recorder.subscription.request(10);
        engine.publisher().publish("k", number(1));
        await(() -> recorder.events.size() == 1);
        recorder.subscription.cancel();
        assertThat(engine.explain("k")).isEmpty();
    }

    @Test
    void aBrokenExecutorFailsItsOwnFlowAlone() {
        boolean[] broken = {false};
        engine.subscription("#")
                .flow(task -> {
                    if (broken[0]) {
                        throw new IllegalStateException("shut down");
                    }
                    task.run();
                })
                .subscribe(recorder);
        recorder.subscription.request(5);
        broken[0] = true;
        Subscription other = engine.subscription("#").isolated().start(event -> {});
        range(0, 5).forEach(i -> engine.publisher().publish("k", number(i)));
        engine.close();
        assertThatThrownBy(recorder.end::join).hasMessageContaining("shut down");
        assertThat(other.delivered()).isEqualTo(5);
    }

    @Test
    void aRequestForNothingIsAnError() {
        engine.subscription("#").flow().subscribe(recorder);
        recorder.subscription.request(0);
        assertThatThrownBy(recorder.end::join).hasCauseInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void subscribingToAClosedEngineIsAnError() {
        Flow.Publisher<Event> flow = engine.subscription("#").flow();
        engine.close();
        flow.subscribe(recorder);
        assertThatThrownBy(recorder.end::join).hasMessageContaining("the engine is closed");
    }

    @Test
    void aFlowThatADeadlineCutShortEndsWithAnError() throws InterruptedException {
        Engine small = Engine.builder()
                .ringSize(8)
                .errorHandler((subscription, event, error) -> {})
                .start();
        small.subscription("out").flow().subscribe(recorder);
        recorder.subscription.request(Long.MAX_VALUE);
        Fixtures.Collector stuck = Fixtures.Collector.stuck();
        small.subscribe("in", event -> {
            range(0, 100).forEach(i -> small.publisher().publish("out", number(i)));
            stuck.onEvent(event);
        });
        small.publisher().publish("in", number(0));
        stuck.entered.await();
        assertThat(small.close(Duration.ZERO)).isFalse();
        assertThatThrownBy(recorder.end::join).hasMessageContaining("events had reached this flow");
    }

    private static final class Recorder implements Flow.Subscriber<Event> {
        final List<Event> events = new CopyOnWriteArrayList<>();
        final CompletableFuture<Void> end = new CompletableFuture<>();
        Flow.Subscription subscription;

        @Override
        public void onSubscribe(Flow.Subscription given) {
            subscription = given;
        }

        @Override
        public void onNext(Event event) {
            events.add(event);
        }

        @Override
        public void onError(Throwable error) {
            end.completeExceptionally(error);
        }

        @Override
        public void onComplete() {
            end.complete(null);
        }
    }
}
