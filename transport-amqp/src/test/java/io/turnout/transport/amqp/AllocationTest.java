package io.turnout.transport.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.AMQImpl;
import com.sun.management.ThreadMXBean;
import io.turnout.testsupport.LeakGuard;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(LeakGuard.COUNTS_GARBAGE)
class AllocationTest {
    private static final int BATCH = 200;
    private static final int BATCHES = 250;

    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final AMQP.BasicProperties properties = Contract.properties()
            .contentType("text/plain")
            .headers(Map.of("n", 1))
            .build();
    private long published;

    @Test
    void publishingConfirmingDeliveringAndAcknowledgingMakeNoGarbage() throws IOException {
        try (TestServer server = new TestServer();
                RawClient client = new RawClient(server.port()).open(4096, 0)) {
            client.send(1, new AMQImpl.Queue.Declare(0, "q", false, false, false, false, true, null))
                    .send(1, new AMQImpl.Queue.Bind(0, "q", "amq.topic", "a.*", true, null))
                    .send(1, new AMQImpl.Basic.Consume(0, "q", "c", false, false, false, true, null))
                    .send(1, new AMQImpl.Confirm.Select(true));
            long[] serverThreads = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().startsWith("turnout"))
                    .mapToLong(Thread::getId)
                    .toArray();
            assertThat(serverThreads).isNotEmpty();

            // Warming up allocates, so one clean round is the proof.
            double bytesPerMessage = Double.MAX_VALUE;
            for (int round = 0; round < 10 && bytesPerMessage >= 0.01; round++) {
                long before = Arrays.stream(threads.getThreadAllocatedBytes(serverThreads))
                        .sum();
                for (int batch = 0; batch < BATCHES; batch++) {
                    exchangeBatch(client);
                }
                long after = Arrays.stream(threads.getThreadAllocatedBytes(serverThreads))
                        .sum();
                bytesPerMessage = (double) (after - before) / (BATCH * BATCHES);
            }

            assertThat(bytesPerMessage).isLessThan(0.01);
        }
    }

    private void exchangeBatch(RawClient client) throws IOException {
        for (int index = 0; index < BATCH; index++) {
            client.send(1, new AMQImpl.Basic.Publish(0, "amq.topic", "a." + published++, true, false))
                    .content(1, properties, new byte[index == 0 ? 10_000 : 64]);
        }
        long confirmed = 0;
        long delivered = 0;
        while (confirmed < published || delivered < published) {
            var method = client.read().method();
            if (method instanceof AMQP.Basic.Deliver deliver) {
                delivered = deliver.getDeliveryTag();
                if (delivered % BATCH == 0 || delivered % BATCH == 1) {
                    client.send(1, new AMQImpl.Basic.Ack(delivered, delivered % BATCH == 0));
                }
            } else {
                confirmed = ((AMQP.Basic.Ack) method).getDeliveryTag();
            }
        }
    }
}
