package io.turnout.engine;

import static io.turnout.engine.Fixtures.EMPTY;
import static io.turnout.engine.Fixtures.number;
import static io.turnout.engine.Fixtures.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.properties.PropertiesBuilder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RequestTest {
    private static final Duration PATIENT = Duration.ofMinutes(1);

    private final Engine engine = Engine.start();
    private final Requester requester = engine.requester();

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    @Test
    void eachRequestGetsItsOwnReplyWhichNoTopicSubscriberSees() {
        Subscription onlooker = engine.subscribe("#", event -> {});
        engine.subscribe(
                "double",
                request -> engine.publisher()
                        .replyTo(request)
                        .properties(new PropertiesBuilder().type("answer"))
                        .publish(number(2 * request.body().getInt(0))));
        List<CompletableFuture<Event>> replies = range(0, 100).stream()
                .map(i -> requester.request("double", number(i), PATIENT))
                .toList();
        range(0, 100)
                .forEach(i -> assertThat(replies.get(i).join().body().getInt(0)).isEqualTo(2 * i));
        assertThat(replies.get(0).join().properties().type()).hasToString("answer");
        engine.close();
        assertThat(onlooker.delivered()).isEqualTo(100);
    }

    @Test
    void anUnansweredRequestTimesOut() {
        engine.subscribe("silent", request -> {});
        assertThatThrownBy(requester.request("silent", EMPTY, Duration.ofMillis(1))::join)
                .hasCauseInstanceOf(TimeoutException.class)
                .hasMessageContaining("'silent'");
    }

    @Test
    void aRequestThatNobodyWouldGetFailsAtOnce() {
        assertThatThrownBy(requester.request("nobody", EMPTY, PATIENT)::join)
                .hasMessageContaining("no binding matches");
    }

    @Test
    void aRequestDoesNotWaitForAFullRingPastItsTimeout() {
        Fixtures.Collector stuck = Fixtures.Collector.stuck();
        try (Engine small = Engine.builder().ringSize(1).start()) {
            small.subscribe("#", stuck);
            small.publisher().publish("filler", EMPTY);
            assertThatThrownBy(small.requester().request("late", EMPTY, Duration.ofMillis(5))::join)
                    .hasCauseInstanceOf(TimeoutException.class);
            stuck.release();
        }
        assertThat(stuck.keys()).containsExactly("filler");
    }

    @Test
    void closingFailsOpenRequests() {
        engine.subscribe("silent", request -> {});
        CompletableFuture<Event> open =
                requester.request("silent", EMPTY, PATIENT).whenComplete((reply, error) -> engine.close());
        engine.close();
        assertThatThrownBy(open::join).hasMessageContaining("closed before a reply");
        assertThatThrownBy(requester.request("silent", EMPTY, PATIENT)::join).hasMessageContaining("closed");
    }
}
