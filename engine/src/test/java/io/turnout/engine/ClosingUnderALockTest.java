package io.turnout.engine;

import static io.turnout.engine.Fixtures.await;
import static io.turnout.engine.Fixtures.number;
import static io.turnout.engine.Fixtures.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Fixtures.Collector;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A caller that holds a lock which a handler needs, as in a {@code synchronized stop()}. */
class ClosingUnderALockTest {
    private final Object lock = new Object();
    private final Collector got = new Collector();

    @ParameterizedTest
    @ValueSource(strings = {"shared", "isolated", "engine", "drain"})
    void theCallEndsAndDeliveryGoesOn(String kind) {
        try (Engine engine = Engine.start()) {
            SubscriptionBuilder builder = engine.subscription("k");
            Subscription subscription = (kind.equals("isolated") ? builder.isolated() : builder).start(event -> {
                synchronized (lock) {
                    got.onEvent(event);
                }
            });
            synchronized (lock) {
                range(0, 10).forEach(i -> engine.publisher().publish("k", number(i)));
                switch (kind) {
                    case "engine" -> engine.close();
                    case "drain" -> assertThatThrownBy(engine::drain).hasMessageContaining("waiting for this thread");
                    default -> subscription.close();
                }
            }
            await(() -> got.events.size() == 10);
        }
        assertThat(got.numbers()).isEqualTo(range(0, 10));
    }
}
