package io.turnout.journal;

import static io.turnout.journal.Samples.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.engine.properties.PropertiesBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeletedTimesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void deletedEventsDatedFarAheadRefuseOnlyTheRangesThatLostThem(int count) {
        Instant start = Instant.now();
        Random random = new Random(4);
        List<Instant> farAhead = Stream.generate(() -> start.plus(Duration.ofDays(2 + random.nextInt(36_500))))
                .limit(count)
                .toList();
        try (Engine engine = Engine.start()) {
            Journal.builder(directory).retainBytes(4 * MIB).attach(engine);
            for (Instant time : farAhead) {
                Samples.publish(engine, 3, 100);
                engine.publisher()
                        .draft("wrong.clock")
                        .properties(new PropertiesBuilder().contentType("text/plain"))
                        .timeNanos(Duration.between(Instant.EPOCH, time).toNanos())
                        .publish(new byte[1]);
            }
            Samples.publish(engine, 2500, 4000);
        }
        Instant recent = Instant.now();
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(directory).retainBytes(4 * MIB).attach(engine);
            Samples.publish(engine, 5, 1);
            journal.close();
            try (JournalReader reader = JournalReader.open(directory)) {
                for (JournalReader each : List.of(journal, reader)) {
                    assertThat(replay(each, recent.minusMillis(1), recent.plus(Duration.ofDays(1))))
                            .isGreaterThan(4);
                    assertLost(each, start.minusSeconds(1), recent);
                    farAhead.forEach(time -> assertLost(each, time, time));
                }
            }
        }
    }

    private static long replay(JournalReader journal, Instant from, Instant to) {
        return journal.replay().from(from).to(to).run(event -> {});
    }

    private static void assertLost(JournalReader journal, Instant from, Instant to) {
        assertThatThrownBy(() -> replay(journal, from, to)).isInstanceOf(HistoryGoneException.class);
    }
}
