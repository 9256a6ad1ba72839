package io.turnout.engine;

import static io.turnout.engine.Fixtures.await;
import static io.turnout.engine.Fixtures.number;
import static io.turnout.engine.Fixtures.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Fixtures.Collector;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GroupTest {
    private final Engine engine = Engine.start();
    private final Publisher publisher = engine.publisher();

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    @Test
    void aFreeMemberTakesTheWorkOfABusyOne() throws InterruptedException {
        Collector busy = Collector.stuck();
        Collector free = new Collector();
        engine.subscription("#").group("workers").start(busy);
        range(0, 100).forEach(i -> publisher.publish("k", number(i)));
        busy.entered.await();
        engine.subscription("#").group("workers").start(free);
        await(() -> free.events.size() == 99);
        busy.release();
        engine.close();
        assertThat(busy.numbers()).containsExactly(0);
        assertThat(free.numbers()).isEqualTo(range(1, 100));
    }

    @Test
    void eachKeyStaysWithOneMember() {
        List<Collector> members = List.of(new Collector(), new Collector(), new Collector());
        members.forEach(member -> engine.subscription("#").groupByKey("g").start(member));
        range(0, 3000).forEach(i -> publisher.publish("k" + i % 300, number(i)));
        engine.close();
        assertThat(members.stream().flatMap(member -> member.keys().stream().distinct()))
                .hasSize(300);
        assertThat(members.stream().flatMap(member -> member.numbers().stream()))
                .hasSize(3000);
        assertThat(members)
                .allSatisfy(member ->
                        assertThat(member.numbers()).hasSizeGreaterThan(300).isSorted());
    }

    @Test
    void keysKeepTheirOrderAndLoseNothingWhileMembersComeAndGo() {
        int keys = 16;
        int[] next = new int[keys];
        AtomicInteger misplaced = new AtomicInteger();
        EventHandler checker = event -> {
            int value = event.body().getInt(0);
            if (next[value % keys]++ != value / keys) {
                misplaced.incrementAndGet();
            }
        };
        Queue<Subscription> members = new ArrayDeque<>();
        members.add(engine.subscription("#").groupByKey("g").start(checker));
        CompletableFuture<Void> publishing = Fixtures.inThread(() ->
                range(0, keys * 5000).forEach(i -> publisher.publish("k" + i % keys, number(i))));
        while (!publishing.isDone()) {
            members.add(engine.subscription("#").groupByKey("g").start(checker));
            if (members.size() > 3) {
                members.remove().close();
            }
        }
        engine.close();
        assertThat(misplaced).hasValue(0);
        assertThat(next).containsOnly(5000);
    }

    @Test
    void aMemberThatAsksForOtherBindingsIsRefusedUntilTheGroupIsEmpty() {
        Poller first = engine.subscription("a").group("g").poller();
        assertThatThrownBy(() -> engine.subscription("b").group("g").poller()).hasMessageContaining("group 'g' exists");
        first.close();
        engine.subscription("b").group("g").poller();
        assertThat(engine.explain("a")).isEmpty();
        assertThat(engine.explain("b")).hasSize(1);
    }
}
