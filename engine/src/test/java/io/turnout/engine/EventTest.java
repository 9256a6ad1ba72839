package io.turnout.engine;

import static io.turnout.engine.Fixtures.EMPTY;
import static io.turnout.engine.Fixtures.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.turnout.engine.Fixtures.Collector;
import io.turnout.engine.properties.PropertiesBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventTest {
    private final Collector got = new Collector();

    @Test
    void aCopyKeepsEverything() {
        try (Engine engine = Engine.builder().clock(() -> 99).start()) {
            engine.subscribe("#", got);
            engine.publisher()
                    .draft("a..é")
                    .properties(
                            new PropertiesBuilder().contentType("text/plain").header("n", 7L))
                    .timeNanos(-5)
                    .publish(Slice.of("body"));
            engine.publisher().draft("").publish(EMPTY);
        }
        Event full = got.events.get(0);
        assertThat(full.wordCount()).isEqualTo(3);
        assertThat(List.of(
                        full.word(0).toString(),
                        full.word(1).toString(),
                        full.word(2).toString()))
                .containsExactly("a", "", "é");
        assertThat(full.body()).hasToString("body");
        assertThat(full.timeNanos()).isEqualTo(-5);
        assertThat(full.recordedTimeNanos()).isEqualTo(99);
        assertThat(full.properties().contentType()).hasToString("text/plain");
        assertThat(full.headers().toMap()).isEqualTo(Map.of("n", 7L));

        Event bare = got.events.get(1);
        assertThat(bare.wordCount()).isZero();
        assertThat(bare.timeNanos()).isEqualTo(99);
        assertThat(bare.properties().isEmpty()).isTrue();
    }

    @Test
    void timeFollowsTheSystemClock() {
        Instant before = Instant.now();
        try (Engine engine = Engine.start()) {
            engine.subscribe("#", got);
            engine.publisher().publish("k", EMPTY);
        }
        assertThat(Instant.EPOCH.plusNanos(got.events.get(0).timeNanos()))
                .isBetween(before.minusMillis(1), Instant.now().plusMillis(1));
    }

    @Test
    void malformedPropertiesAreRefused() {
        try (Engine engine = Engine.start()) {
            Slice cutShort = Slice.of(new byte[] {(byte) 0x80, 0, 9, 'x'});
            assertThatThrownBy(() -> engine.publisher().draft("k").properties(cutShort))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void useAfterTheHandlerHasReturnedIsCaught(boolean isolated) {
        List<Event> kept = new ArrayList<>();
        List<Slice> bodies = new ArrayList<>();
        List<Throwable> duringLaterCall = new ArrayList<>();
        try (Engine engine = Engine.start()) {
            SubscriptionBuilder builder = engine.subscription("#");
            (isolated ? builder.isolated() : builder).start(event -> {
                kept.forEach(earlier -> duringLaterCall.add(catchThrowable(earlier::key)));
                kept.add(event);
                bodies.add(event.body());
            });
            List.of("a", "b").forEach(key -> engine.publisher().publish(key, EMPTY));
        }
        assertThat(duringLaterCall).singleElement().isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(kept.get(1)::sequence).hasMessageContaining("event.copy()");
        assertThatThrownBy(bodies.get(1)::toArray).hasMessageContaining("no longer valid");
    }

    @Test
    void eachSubscriptionSeesTheEndOfItsOwnBatch() throws InterruptedException {
        Collector gate = Collector.stuck();
        Collector other = new Collector();
        try (Engine engine = Engine.start()) {
            engine.subscribe("gate", gate);
            engine.subscribe("a", got);
            engine.subscription("a", "b").start(other);
            engine.publisher().publish("gate", EMPTY);
            gate.entered.await();
            List.of("a", "b", "a", "b", "nobody")
                    .forEach(key -> engine.publisher().publish(key, EMPTY));
            gate.release();
            await(() -> other.events.size() == 4);
        }
        assertThat(got.events).extracting(Event::endOfBatch).containsExactly(false, true);
        assertThat(other.events).extracting(Event::endOfBatch).containsExactly(false, false, false, true);
    }
}
