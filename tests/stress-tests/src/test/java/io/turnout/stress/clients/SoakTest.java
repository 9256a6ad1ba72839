package io.turnout.stress.clients;

import static io.turnout.stress.Length.quickOrLong;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Churns for twenty minutes, or a few seconds, with a journal so small that its files roll and are deleted. */
class SoakTest {
    private static final int STAGES = quickOrLong(6, 40);
    private static final int ROUNDS_PER_STAGE = quickOrLong(30, 300);
    private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(quickOrLong(0, 100));

    /** The first quarter loads classes and fills pools. */
    private static final int WARM_STAGES = Math.max(2, STAGES / 4);

    private final List<Footprint> footprints = new ArrayList<>();

    @Test
    void heapDirectMemoryThreadsAndFilesStayFlat(@TempDir Path directory) throws Exception {
        try (ChildServer server = new ChildServer(directory, "16 MiB")) {
            Bystander bystander = new Bystander(server);
            Churn churn = new Churn(server);
            for (int stage = 0; stage < STAGES; stage++) {
                runStage(churn);
                footprints.add(server.measure());
                System.out.println(
                        churn.rounds() * Churn.CONNECTIONS_PER_ROUND + " connections: " + footprints.get(stage));
            }
            System.out.println("the bystander's longest wait: " + bystander.stop());
        }
        assertThat(growthOf(Footprint::heapKib)).as("KiB more of heap").isLessThan(1024);
        assertThat(growthOf(Footprint::directKib))
                .as("KiB more of direct memory")
                .isLessThanOrEqualTo(4608);
        assertThat(growthOf(Footprint::threads)).as("more threads").isLessThanOrEqualTo(0);
        assertThat(growthOf(Footprint::files)).as("more open files").isLessThanOrEqualTo(4);
    }

    private static void runStage(Churn churn) throws IOException {
        long start = System.nanoTime();
        for (int round = 1; round <= ROUNDS_PER_STAGE; round++) {
            churn.round();
            LockSupport.parkNanos(start + round * ROUND_NANOS - System.nanoTime());
        }
    }

    /** Compares the lowest readings just after warming up and at the end, since work in flight only ever adds. */
    private long growthOf(ToLongFunction<Footprint> resource) {
        int window = Math.max(2, STAGES / 10);
        return lowest(resource, STAGES - window, window) - lowest(resource, WARM_STAGES, window);
    }

    private long lowest(ToLongFunction<Footprint> resource, int from, int count) {
        return footprints.subList(from, from + count).stream()
                .mapToLong(resource)
                .min()
                .orElseThrow();
    }
}
