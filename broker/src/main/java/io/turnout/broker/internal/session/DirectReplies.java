package io.turnout.broker.internal.session;

import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.internal.model.Names;
import io.turnout.broker.internal.model.QueueSettings;
import io.turnout.broker.internal.queue.Queue;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.engine.Slice;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** RabbitMQ's direct reply-to, as a private queue whose name takes the place of the well-known one. */
final class DirectReplies {
    static final String QUEUE = "amq.rabbitmq.reply-to";
    static final Slice QUEUE_BYTES = Slice.of(QUEUE);

    private final BrokerSession session;
    private @Nullable Queue queue;

    DirectReplies(BrokerSession session) {
        this.session = session;
    }

    Queue open(ConsumerOptions options) {
        if (queue != null && !queue.isDeleted()) {
            throw new BrokerException(PRECONDITION_FAILED, "reply consumer already set");
        }
        if (!options.noAck()) {
            throw new BrokerException(PRECONDITION_FAILED, "reply consumer cannot acknowledge");
        }
        String name = Names.randomName(QUEUE + ".");
        queue = session.client.createQueue(name, new QueueSettings(QUEUE, false, true, true, Map.of()), true);
        return queue;
    }

    /** Returns the name that replies must be sent to. */
    Slice address() {
        if (queue == null || queue.isDeleted()) {
            throw new BrokerException(PRECONDITION_FAILED, "fast reply consumer does not exist");
        }
        return queue.key.bytes();
    }
}
