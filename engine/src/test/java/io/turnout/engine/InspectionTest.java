package io.turnout.engine;

import static io.turnout.engine.Fixtures.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.RingReader;
import io.turnout.engine.spi.SubscriptionStatus;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class InspectionTest {
    @AutoClose
    private final Engine engine = Engine.start();

    private final EngineAccess access = (EngineAccess) engine;

    @Test
    void anExchangeListsItsBindingsAndWhatTheyLeadTo() {
        Exchange topic = engine.exchange("amq.topic");
        Exchange headers = engine.exchange("amq.headers");
        topic.bind(headers, "a.#");
        engine.subscription("b").name("same").bind(headers, Map.of("x", 1)).start(event -> {});
        engine.subscription("c").name("same").isolated().start(event -> {});
        engine.subscribe("closed", event -> {}).close();
        try (RingReader reader = access.openReader("queues", () -> {})) {
            reader.newDestination("same", this, false).bind(topic, "d.*", Map.of());

            assertThat(topic.bindings())
                    .extracting(Binding::pattern, Binding::destination, Binding::destinationKind)
                    .containsExactlyInAnyOrder(
                            tuple("a.#", "amq.headers", DestinationKind.EXCHANGE),
                            tuple("b", "same", DestinationKind.SUBSCRIPTION),
                            tuple("c", "same", DestinationKind.SUBSCRIPTION),
                            tuple("d.*", "same", DestinationKind.QUEUE));
            assertThat(headers.bindings())
                    .singleElement()
                    .extracting(Binding::arguments)
                    .isEqualTo(Map.of("x", 1));
        }
    }

    @Test
    void aSubscriptionThatHoldsUpItsLaneShowsABacklog() throws InterruptedException {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch released = new CountDownLatch(1);
        engine.subscription("#").name("stuck").start(event -> {
            entered.countDown();
            released.await();
        });
        engine.subscription("#")
                .name("polled")
                .exchange(engine.virtualHost("other").exchange("amq.topic"))
                .capacity(7)
                .poller();
        for (int i = 0; i < 5; i++) {
            engine.publisher().publish("k", EMPTY);
        }
        entered.await();
        try {
            assertThat(access.subscriptions())
                    .containsExactly(
                            new SubscriptionStatus("stuck", Set.of("/"), false, 1, 0, 0, 5, access.ringSize()),
                            new SubscriptionStatus("polled", Set.of("other"), true, 0, 0, 0, 0, 7));
        } finally {
            released.countDown();
        }
    }
}
