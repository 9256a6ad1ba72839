package io.turnout.server.durability;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** A publisher that waits for no confirm. A server tells a client that it is blocked only when it next publishes. */
final class Bystander {
    private final Channel channel;
    private volatile boolean blocked;

    Bystander(Connection connection) throws IOException {
        connection.addBlockedListener(reason -> blocked = true, () -> blocked = false);
        channel = connection.createChannel();
    }

    /** Returns whether it was blocked within a second. */
    boolean publishUntilBlocked() {
        long start = System.nanoTime();
        Served.await(() -> {
            channel.basicPublish("amq.fanout", "", null, new byte[0]);
            return blocked || System.nanoTime() - start > TimeUnit.SECONDS.toNanos(1);
        });
        return blocked;
    }

    void awaitUnblocked() {
        Served.await(() -> !blocked);
    }
}
