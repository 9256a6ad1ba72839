package io.turnout.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.engine.Event;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayedEventTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneThatIsKeptThrowsAndNeverBecomesALaterOne(boolean byPattern, @TempDir Path directory) {
        Samples.record(directory, 20, 8);
        List<Event> kept = new ArrayList<>();
        try (JournalReader reader = JournalReader.open(directory)) {
            Replay replay = byPattern ? reader.replay().patterns("*.#") : reader.replay();
            replay.run(event -> {
                for (Event earlier : kept.subList(Math.max(0, kept.size() - 5), kept.size())) {
                    assertThatThrownBy(earlier::sequence).hasMessageContaining("keep event.copy()");
                }
                kept.add(event);
            });
        }
        assertThat(kept).hasSize(20);
    }

    @Test
    void eachOfALongRunHasItsOwnExchange(@TempDir Path directory) {
        List<String> published = new ArrayList<>();
        List<String> replayed = new ArrayList<>();
        try (Engine engine = Engine.start();
                Journal journal = Journal.attach(engine, directory)) {
            for (String exchange : List.of("amq.topic", "amq.direct", "amq.topic")) {
                for (int i = 0; i < 300; i++) {
                    engine.publisher(engine.exchange(exchange)).publish("k", new byte[1]);
                    published.add(exchange);
                }
            }
            journal.replay().run(event -> replayed.add(event.exchange()));
        }
        assertThat(replayed).isEqualTo(published);
    }

    @Test
    void itsSlicesAreReadOnlyAndCanBeHeldTogether(@TempDir Path directory) throws Exception {
        List<String> seen = new ArrayList<>();
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            for (int i = 0; i < 3; i++) {
                journal.awaitSynced(engine.publisher()
                        .draft("trade.a.b" + i)
                        .properties(new PropertiesBuilder().header("x", "c").header("y", "d" + i))
                        .publish(new byte[8]));
            }

            journal.replay().run(event -> {
                List<Slice> slices = List.of(
                        event.word(1),
                        event.word(2),
                        event.headers().getSlice("x"),
                        event.headers().getSlice("y"));
                seen.add(slices.toString());
                assertThatThrownBy(() -> event.body().putLong(0, 1)).isInstanceOf(UnsupportedOperationException.class);
            });
        }
        assertThat(seen).containsExactly("[a, b0, c, d0]", "[a, b1, c, d1]", "[a, b2, c, d2]");
    }
}
