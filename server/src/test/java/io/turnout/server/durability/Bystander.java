package io.turnout.server.durability;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;

/** A publisher that waits for no confirm. A server tells a client that it is blocked only when it next publishes. */
final class Bystander {
    private final Channel channel;
    private volatile boolean blocked;

    Bystander(Connection connection) throws IOException {
        connection.addBlockedListener(reason -> blocked = true, () -> blocked = false);
        channel = connection.createChannel();
    }

    void publishUntilBlocked() {
        Served.await(() -> {
            channel.basicPublish("amq.fanout", "", null, new byte[0]);
            return blocked;
        });
    }

    void awaitUnblocked() {
        Served.await(() -> !blocked);
    }
}
