package io.turnout.engine;

import static io.turnout.engine.Fixtures.await;
import static io.turnout.engine.Fixtures.number;
import static io.turnout.engine.Fixtures.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Fixtures.Collector;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class IsolationTest {
    private final Engine engine = Engine.builder().ringSize(256).start();
    private final Publisher publisher = engine.publisher();
    private final Collector got = new Collector();

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    @Test
    void dropNewestKeepsTheFirst() {
        Poller poller = overflow(Overflow.DROP_NEWEST, 3, 1000);
        assertThat(poller.backlog()).isEqualTo(3);
        assertThat(poller.poll(got, 10)).isEqualTo(3);
        assertThat(got.numbers()).containsExactly(0, 1, 2);
        assertThat(got.events).extracting(Event::endOfBatch).containsExactly(false, false, true);
        assertThat(poller.dropped()).isEqualTo(997);
    }

    @Test
    void dropOldestKeepsTheLast() {
        Poller poller = overflow(Overflow.DROP_OLDEST, 3, 1000);
        poller.poll(got, 10);
        assertThat(got.numbers()).containsExactly(997, 998, 999);
        assertThat(poller.dropped()).isEqualTo(997);
    }

    @Test
    void keepLatestHoldsOneEventOfEachKeyInOrder() {
        Poller poller = overflow(Overflow.KEEP_LATEST_PER_KEY, 100, 40);
        poller.poll(got, 100);
        assertThat(got.numbers()).isEqualTo(range(960, 1000));
        assertThat(poller.dropped()).isEqualTo(960);
    }

    @Test
    void keepLatestWithTooManyKeysDropsTheOldest() {
        Poller poller = overflow(Overflow.KEEP_LATEST_PER_KEY, 2, 40);
        poller.poll(got, 100);
        assertThat(got.numbers()).containsExactly(998, 999);
        assertThat(poller.dropped()).isEqualTo(998);
    }

    @Test
    void keepLatestLosesNoKeyWhileTheKeysFit() {
        Poller poller = engine.subscription("#")
                .overflow(Overflow.KEEP_LATEST_PER_KEY)
                .capacity(4)
                .poller();
        List.of("a", "b", "c", "d").forEach(key -> publisher.publish(key, number(1)));
        await(() -> poller.backlog() == 4);
        poller.poll(got, 1);
        List.of("c", "d", "a").forEach(key -> publisher.publish(key, number(2)));
        engine.close();
        poller.poll(got, 10);
        assertThat(got.keys()).containsExactly("a", "b", "c", "d", "c", "d", "a");
    }

    @Test
    void aFullSubscriptionHoldsUpNothingUntilAnotherOfItsEventsComes() {
        Poller poller = engine.subscription("alarm").capacity(4).poller();
        range(0, 4).forEach(i -> publisher.publish("alarm", number(i)));
        range(0, 10_000).forEach(i -> publisher.publish("quote", number(i)));
        assertThat(poller.backlog()).isEqualTo(4);
    }

    @Test
    void anInterruptStaysOnThePollersThread() {
        Poller poller = overflow(Overflow.DROP_NEWEST, 1, 1);
        poller.poll(
                event -> {
                    throw new InterruptedException();
                },
                1);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void keepLatestDoesNotStarveTheBusiestKey() {
        Poller poller =
                engine.subscription("#").overflow(Overflow.KEEP_LATEST_PER_KEY).poller();
        for (int round = 1; round <= 4; round++) {
            List.of("cold" + round, "cool" + round, "hot").forEach(key -> publisher.publish(key, Fixtures.EMPTY));
            int published = 3 * round;
            await(() -> poller.backlog() + poller.dropped() + poller.delivered() == published);
            poller.poll(got, 1);
        }
        assertThat(got.keys()).contains("hot");
    }

    @Test
    void aBlockedSubscriptionDelaysNoOtherUntilTheRingIsFullAndLosesNothing() {
        Collector stuck = Collector.stuck();
        Collector onLane = new Collector();
        Subscription slow = engine.subscription("#").capacity(4).start(stuck);
        engine.subscription("#").capacity(4).start(got);
        engine.subscribe("#", onLane);
        range(0, 256).forEach(i -> publisher.publish("k", number(i)));
        await(() -> got.events.size() == 256 && onLane.events.size() == 256 && slow.delivered() == 1);
        int accepted = 256;
        while (publisher.tryPublish("k", number(accepted))) {
            accepted++;
        }
        stuck.release();
        engine.close();
        assertThat(accepted).isLessThanOrEqualTo(256 + 5);
        assertThat(stuck.numbers()).isEqualTo(range(0, accepted));
        assertThat(slow.dropped()).isZero();
    }

    @Test
    void aPollerNeitherHoldsUpCloseNorLosesEventsToIt() {
        Poller poller = engine.subscription("#").capacity(2).poller();
        range(0, 200).forEach(i -> publisher.publish("k", number(i)));
        engine.close();
        assertThat(poller.poll(got, 150)).isEqualTo(150);
        assertThat(poller.poll(got, 150)).isEqualTo(50);
        assertThat(got.numbers()).isEqualTo(range(0, 200));
    }

    @Test
    void closingAFullPollerFreesThePublishers() {
        Poller poller = engine.subscription("#").capacity(1).poller();
        Thread publishing = new Thread(() -> range(0, 1000).forEach(i -> publisher.publish("k", number(i))));
        publishing.start();
        await(() -> poller.backlog() == 1);
        poller.close();
        await(() -> !publishing.isAlive());
        int kept = poller.poll(got, 1000);
        assertThat(got.numbers()).isNotEmpty().isEqualTo(range(0, kept));
    }

    @Test
    void contradictoryOptionsAreRefused() {
        assertThatThrownBy(() -> engine.subscription("#").lane(0).isolated().start(got))
                .hasMessageContaining("own ring");
        assertThatThrownBy(() -> engine.subscription("#").lane(1)).hasMessageContaining("no lane 1");
        assertThatThrownBy(() -> engine.subscription().start(got)).hasMessageContaining("needs a pattern");
    }

    @Test
    void aWildcardIsRefusedWhereItWouldBeIgnored() {
        for (String name : List.of("amq.fanout", "amq.headers")) {
            assertThatThrownBy(() -> engine.subscription("order.*")
                            .exchange(engine.exchange(name))
                            .start(got))
                    .hasMessage("pattern 'order.*' has a wildcard, but '" + name + "' ignores keys");
        }
        engine.subscription("#").exchange(engine.exchange("amq.fanout")).start(got);
    }

    @Test
    void aPollThatCannotWorkIsRefusedAndTakesNoEvent() {
        Poller poller = overflow(Overflow.DROP_NEWEST, 3, 1);
        assertThatThrownBy(() -> poller.poll(got, -1)).hasMessageContaining("must not be negative");
        assertThatThrownBy(() -> poller.poll(null, 1)).hasMessage("handler");
        assertThat(poller.backlog()).isEqualTo(3);
    }

    private Poller overflow(Overflow policy, int capacity, int keys) {
        Poller poller =
                engine.subscription("#").overflow(policy).capacity(capacity).poller();
        range(0, 1000).forEach(i -> publisher.publish("k" + i % keys, number(i)));
        engine.close();
        return poller;
    }
}
