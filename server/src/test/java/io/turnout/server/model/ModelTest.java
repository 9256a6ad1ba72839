package io.turnout.server.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plays seeded mixes of every queue feature against a real server and a {@link Model} of it. {@code -Dturnout.seed=N} chooses
 * the first seed, and {@code -Dturnout.seeds=N} how many are played.
 */
class ModelTest {
    private static final long USUAL_SEED = 13;

    static LongStream seeds() {
        boolean many = Boolean.getBoolean("turnout.long");
        long first = Long.getLong("turnout.seed", many ? 1 : USUAL_SEED);
        return LongStream.range(first, first + Long.getLong("turnout.seeds", many ? 50 : 1));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void everyConfirmedMessageIsInOnePlaceAndMemoryAndDiskAreBounded(long seed, @TempDir Path scratch)
            throws Exception {
        Map<String, Long> happened = play(seed, scratch);
        System.out.println("seed " + seed + ": " + happened);
        if (seed == USUAL_SEED) { // the quick run plays no other, so this one must try everything
            assertThat(happened)
                    .containsKeys("acknowledged", "rejected", "expired", "maxlen", "delivery_limit", "refused")
                    .containsKeys("purged", "deleted", "transient", "commit", "rollback", "read from a stream")
                    .containsKeys("dead letter at least once", "dead letter at most once", "dead letter dropped")
                    .containsKeys("steps with waiting dead letters", "steps with more queued than memory holds")
                    .containsKeys("steps with a paged index", "forgotten messages outlived their file");
        }
    }

    private static Map<String, Long> play(long seed, Path scratch) throws Exception {
        try (Node node = new Node(scratch)) {
            Play play = new Play(seed, node);
            try {
                play.run();
                return play.model.ledger.counts;
            } catch (Exception | AssertionError e) {
                String last = play.steps.isEmpty() ? "the start" : play.steps.get(play.steps.size() - 1);
                String report =
                        "-Dturnout.seed=%d fails after: %s%n%s%n--- steps%n%s%n--- the server's files in KiB, and its log%n%s"
                                .formatted(seed, last, e, String.join("\n", play.steps), node.postMortem());
                System.out.println(report);
                throw new AssertionError(report, e);
            }
        }
    }
}
