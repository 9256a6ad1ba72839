package io.turnout.stress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.impl.AMQImpl;
import io.turnout.stress.AmqpScript;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeBacklogsTest {
    private static final int QUEUES = 20;

    /** Newest first, so that each is read back from the journal by a cursor of its own. */
    @Test
    void moreOfTheLargestMessagesThanTheHeapHoldsAreReadBack(@TempDir Path directory) throws IOException {
        byte[] body = new byte[16 << 20];
        new SplittableRandom(7).nextBytes(body);
        try (ChildServer server = new ChildServer(directory, "1 GiB");
                Peer client = server.dial(Dialect.AMQP).logIn()) {
            for (int i = 0; i < QUEUES; i++) {
                client.send(new AmqpScript()
                        .add(new AMQImpl.Queue.Declare(0, "large" + i, false, false, true, true, true, null))
                        .publish("", "large" + i, false, body)
                        .bytes());
            }
            for (int i = QUEUES - 1; i >= 0; i--) {
                client.send(new AmqpScript()
                        .add(new AMQImpl.Basic.Consume(0, "large" + i, "", false, true, false, false, null))
                        .bytes());
                assertThat(Arrays.mismatch(client.readBody(), body)).isEqualTo(-1);
            }
        }
    }
}
