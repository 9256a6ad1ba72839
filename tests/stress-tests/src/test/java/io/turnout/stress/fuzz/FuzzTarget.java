package io.turnout.stress.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.BugDetectors;
import com.code_intelligence.jazzer.junit.FuzzTest;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What must hold of a parser for every input. The quick run tries the seeds and seeded mutations of them; the
 * long run has Jazzer search for a minute.
 */
@Tag("fuzz")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class FuzzTarget {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final long MOST_CPU_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long MOST_BYTES = 64 << 20;

    /** Throws if a property fails. Returns whether the input got through the parser, rather than being refused. */
    protected abstract boolean check(byte[] input) throws Exception;

    protected abstract List<byte[]> seeds() throws Exception;

    protected int quickRuns() {
        return 2000;
    }

    protected int leastAccepted() {
        return quickRuns() / 50;
    }

    /** Jazzer stops any other connection that an input leads to. */
    protected boolean mayDial(String host, int port) {
        return false;
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "1m")
    final void fuzz(byte[] input) throws Exception {
        try (var dialling = BugDetectors.allowNetworkConnections(this::mayDial)) {
            if (!isCheap(input)) { // loading and rewriting classes is costly too, but only the first time
                assertThat(isCheap(input))
                        .as("%d bytes take under a second of CPU and 64 MiB of memory", input.length)
                        .isTrue();
            }
        }
    }

    @Test
    @Order(0) // once Jazzer has searched, it stops every connection
    final void seededMutations() throws Exception {
        SplittableRandom random = new SplittableRandom(1);
        List<byte[]> seeds = seeds();
        int accepted = 0;
        for (int run = 0; run < quickRuns(); run++) {
            byte[] input = Mutations.of(seeds.get(run % seeds.size()), random);
            try {
                accepted += check(input) ? 1 : 0;
            } catch (Exception | AssertionError e) {
                throw new AssertionError("for the input " + HexFormat.of().formatHex(input), e);
            }
        }
        assertThat(accepted).as("inputs that got through").isGreaterThan(leastAccepted());
    }

    protected static List<byte[]> texts(String... texts) {
        return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
    }

    private boolean isCheap(byte[] input) throws Exception {
        long nanos = THREADS.getCurrentThreadCpuTime();
        long bytes = THREADS.getCurrentThreadAllocatedBytes();
        check(input);
        return THREADS.getCurrentThreadCpuTime() - nanos < MOST_CPU_NANOS
                && THREADS.getCurrentThreadAllocatedBytes() - bytes < MOST_BYTES;
    }
}
