package io.turnout.transport.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.testsupport.RabbitMqNode;
import io.turnout.testsupport.SharedRabbitMq;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plays the same random operations on Turnout and RabbitMQ, and compares what a client sees after each. For a longer
 * run, pass {@code -Dseeds=500}; {@code -DfirstSeed} skips ahead, and {@code -DsettleSeconds} bounds the wait for agreement.
 */
@Tag("interop")
@ExtendWith(SharedRabbitMq.class)
class DifferentialTest {
    private static final int STEPS = 200;
    private static final Duration SETTLING_TIME = Duration.ofSeconds(Long.getLong("settleSeconds", 10));

    static LongStream seeds() {
        return LongStream.rangeClosed(Long.getLong("firstSeed", 1), Long.getLong("seeds", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aClientSeesTheSame(long seed, RabbitMqNode node) throws IOException {
        RandomOperations operations = new RandomOperations(seed);
        StringBuilder history = new StringBuilder();
        try (TestServer server = new TestServer();
                Witness turnout = new Witness(server.port(), operations.queues);
                Witness rabbit = new Witness(node.amqpPort(), operations.queues)) {
            for (int step = 0; step < STEPS; step++) {
                Operation operation = operations.next(turnout);
                history.append(step).append(": ").append(operation).append('\n');
                turnout.play(operation);
                rabbit.play(operation);
                history.append("    ")
                        .append(agreedView(turnout, rabbit, history))
                        .append('\n');
            }
        }
    }

    /** RabbitMQ has no way to ask whether it is done, so this looks until the two agree. */
    private static String agreedView(Witness turnout, Witness rabbit, CharSequence history) throws IOException {
        long deadline = System.nanoTime() + SETTLING_TIME.toNanos();
        String ours;
        String theirs;
        do {
            ours = turnout.look();
            theirs = rabbit.look();
        } while (!ours.equals(theirs) && System.nanoTime() - deadline < 0);
        assertThat(ours).as("after%n%s", history).isEqualTo(theirs);
        return ours;
    }
}
