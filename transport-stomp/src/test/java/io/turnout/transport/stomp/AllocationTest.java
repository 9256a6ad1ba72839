package io.turnout.transport.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.turnout.testsupport.LeakGuard;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts what the event loop allocates while messages are sent, delivered, acknowledged and receipted. */
@Tag(LeakGuard.COUNTS_GARBAGE)
class AllocationTest extends ServerFixture {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int BATCH = 500;
    private static final int BATCHES = 40;
    private static final int ATTEMPTS = 10;

    @ParameterizedTest
    @ValueSource(strings = {"/topic/a.b", "/queue/q"})
    void theHotPathsMakeNoGarbage(String destination) {
        Peer peer = client().subscribe(
                        "1", destination, "ack:client-individual", "x-consumer-timeout:3600000", "x-max-length:9999");
        String send =
                "SEND\ndestination:" + destination + "\nreply-to:/temp-queue/r\ncontent-type:text/plain\nk:a\\cb\n"
                        + "JMSType:t\nJMSXUserID:u\nx-max-length:9999\n";
        String batch = (send + "receipt:r\n\nbody\0" + "BEGIN\ntransaction:t\n\n\0" + send + "transaction:t\n\nbody\0"
                        + "COMMIT\ntransaction:t\n\n\0")
                .repeat(BATCH / 2);

        // Buffers grow and classes load at first, so the count is taken once it has settled.
        double least = Double.MAX_VALUE;
        for (int attempt = 0; attempt < ATTEMPTS && least >= 0.01; attempt++) {
            long before = allocatedByTheLoop();
            for (int round = 0; round < BATCHES; round++) {
                exchange(peer.raw(batch));
            }
            least = Math.min(least, (double) (allocatedByTheLoop() - before) / (BATCH * BATCHES));
        }
        assertThat(least).as("bytes for each message").isLessThan(0.01);
    }

    private static void exchange(Peer peer) {
        for (int receipt = 0; receipt < BATCH / 2; receipt++) {
            peer.nextReply();
        }
        StringBuilder acks = new StringBuilder();
        for (int message = 0; message < BATCH; message++) {
            acks.append("ACK\nid:").append(peer.message().header("ack")).append("\n\n\0");
        }
        peer.raw(acks.toString());
    }

    private static long allocatedByTheLoop() {
        long[] loops = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("turnout-wire"))
                .mapToLong(Thread::getId)
                .toArray();
        assertThat(loops).hasSize(1);
        return THREADS.getThreadAllocatedBytes(loops[0]);
    }
}
