package io.turnout.journal;

import static io.turnout.journal.Samples.MIB;
import static io.turnout.journal.Samples.range;
import static io.turnout.journal.Samples.sequences;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.engine.Event;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Publisher;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.spi.EventView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest {
    @TempDir
    Path directory;

    private final Engine engine = Engine.start();
    private final Publisher publisher = engine.publisher();
    private Journal journal;

    @BeforeEach
    void attach() {
        journal = Journal.builder(directory).fileBytes(2 * MIB).attach(engine);
    }

    @AfterEach
    void close() {
        engine.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anyMixOfLimitsAgreesWithAFilterOverEverything(boolean withIndexes) throws Exception {
        Random random = new Random(1);
        int count = 40_000;
        long[] times = new long[count];
        int[] groups = new int[count];
        for (int i = 0; i < count; i++) {
            times[i] = random.nextInt(5000) == 0 ? random.nextInt(count) : i + random.nextInt(50);
            int key = random.nextInt(12_000); // more than the key dictionary holds
            groups[i] = key % 5;
            publisher.draft("g" + groups[i] + "." + key).timeNanos(times[i]).publish(new byte[150]);
            if (random.nextInt(400) == 0) {
                journal.replay().to(-1).run(event -> {}); // ends the batch
            }
        }
        engine.close();
        for (Path index : withIndexes ? List.<Path>of() : Samples.files(directory, ".index")) {
            Files.write(index, Samples.body(1, 200));
        }

        try (JournalReader reader = JournalReader.open(directory)) {
            for (int round = 0; round < 60; round++) {
                long from = random.nextBoolean() ? 0 : random.nextInt(count);
                long to = random.nextBoolean() ? count : from + random.nextInt(count / 2);
                long since = random.nextBoolean() ? -1 : random.nextInt(count);
                long until = random.nextBoolean() ? 2L * count : since + random.nextInt(count / 4);
                int group = random.nextInt(8);
                List<Long> replayed = new ArrayList<>();
                reader.replay()
                        .from(from)
                        .to(to)
                        .from(Instant.EPOCH.plusNanos(since))
                        .to(Instant.EPOCH.plusNanos(until))
                        .patterns(group < 5 ? List.of("g" + group + ".*", "none.#") : List.of())
                        .run(event -> replayed.add(event.sequence()));
                assertThat(replayed)
                        .isEqualTo(LongStream.rangeClosed(from, Math.min(to, count - 1))
                                .filter(i -> times[(int) i] >= since && times[(int) i] <= until)
                                .filter(i -> group >= 5 || groups[(int) i] == group)
                                .boxed()
                                .toList());
            }
        }
    }

    @Test
    void timesBeyondWhatNanosecondsHoldAreNoLimit() {
        Samples.publish(engine, 3, 1);
        assertThat(sequences(journal.replay().from(Instant.MIN).to(Instant.MAX)))
                .isEqualTo(range(0, 2));
    }

    @Test
    void theLastEventThatFitsEndsTheBatch() {
        Samples.publish(engine, 50, 1);
        List<Boolean> ends = new ArrayList<>();
        journal.replay().patterns("sample.3.*").run(event -> ends.add(event.endOfBatch()));
        assertThat(ends).hasSize(7).endsWith(true);
    }

    @Test
    void theLastOfAllEventsEndsTheBatch() {
        Samples.publish(engine, 5000, 1);
        List<Boolean> ends = new ArrayList<>();
        journal.replay().run(event -> ends.add(event.endOfBatch()));
        assertThat(ends).hasSize(5000).contains(false).endsWith(true);
    }

    @Test
    void anEventThatIsKeptExpires() {
        Samples.publish(engine, 1, 1);
        List<Event> kept = new ArrayList<>();
        journal.replay().run(kept::add);
        assertThatThrownBy(() -> kept.get(0).key()).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void keepsToAMultipleOfTheRecordedPace() {
        for (long second : new long[] {100, 110, 90, 120}) {
            publisher.draft("a").timeNanos(second * 1_000_000_000).publish(new byte[0]);
        }
        long start = System.nanoTime();
        List<Long> millis = new ArrayList<>();
        journal.replay().speed(200).run(event -> millis.add((System.nanoTime() - start) / 1_000_000));
        assertThat(millis.get(1)).isGreaterThanOrEqualTo(50);
        assertThat(millis.get(3)).isBetween(100L, 19_000L);
        assertThatThrownBy(() -> journal.replay().speed(Double.NaN)).hasMessageContaining("more than 0");
    }

    @Test
    void republishesIntoAnotherEngine() {
        PropertiesBuilder properties = new PropertiesBuilder().contentType("text/plain");
        publisher.draft("a.b").properties(properties).timeNanos(42).publish(new byte[] {1, 2});
        engine.publisher(engine.declareExchange("own", ExchangeType.FANOUT)).publish("c", new byte[0]);
        List<Event> received = new ArrayList<>();
        try (Engine other = Engine.start()) {
            other.subscribe("#", event -> received.add(event.copy()));
            assertThatThrownBy(() -> journal.replay().into(other))
                    .hasMessageContaining("event 1 goes to exchange 'own'");
            other.declareExchange("own", ExchangeType.FANOUT);
            assertThat(journal.replay().from(1).into(other)).isEqualTo(1);
        }
        EventView event = (EventView) received.get(0);
        assertThat(event.key().toString()).isEqualTo("a.b");
        assertThat(event.timeNanos()).isEqualTo(42);
        assertThat(event.body().toArray()).containsExactly(1, 2);
        assertThat(event.encodedProperties().toString()).contains("text/plain");
        assertThatThrownBy(() -> journal.replay().follow().into(engine)).hasMessageContaining("for ever");
    }

    @Test
    void aHandlersFailureEndsTheReplay() {
        Samples.publish(engine, 3, 1);
        assertThatThrownBy(() -> journal.replay().from(1).run(event -> {
                    throw new IOException("broken pipe");
                }))
                .hasMessageContaining("event 1")
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void progressRisesToTheTotal() {
        Samples.publish(engine, 5000, 1000);
        List<Long> done = new ArrayList<>();
        journal.replay()
                .progress((doneBytes, totalBytes) -> done.add(doneBytes))
                .run(event -> {});
        assertThat(done)
                .hasSizeGreaterThan(15)
                .isSorted()
                .endsWith(journal.info().bytes());
    }

    @Test
    void progressCountsOnlyTheChosenRange() {
        Samples.publish(engine, 20_000, 1000);
        List<Double> shares = new ArrayList<>();
        journal.replay()
                .from(10_000)
                .to(15_000)
                .progress((doneBytes, totalBytes) -> shares.add((double) doneBytes / totalBytes))
                .run(event -> {});
        assertThat(shares).isSorted().endsWith(1.0);
        assertThat(shares.get(0)).isLessThan(0.1);
        assertThat(shares.get(shares.size() - 2)).isGreaterThan(0.75);
    }

    @Test
    void aPacedReplayReportsWithinABatch() {
        Samples.publish(engine, 100, 100);
        List<Long> done = new ArrayList<>();
        journal.replay()
                .speed(1000)
                .progress((doneBytes, totalBytes) -> done.add(doneBytes))
                .run(event -> {});
        assertThat(done).isSorted();
        assertThat(done.stream().distinct()).hasSizeGreaterThanOrEqualTo(100);
    }
}
