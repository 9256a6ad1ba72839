package io.turnout.broker.spi;

import io.turnout.engine.Binding;
import io.turnout.engine.Slice;
import java.util.List;
import java.util.Map;

/**
 * Declarations, under RabbitMQ's rules. Every method may throw {@link BrokerException}. Arguments are decoded field
 * tables. An empty queue name stands for the queue that this session declared last, as in AMQP.
 */
public interface Topology {
    void declareExchange(
            String name, String type, boolean durable, boolean autoDelete, boolean internal, Map<String, ?> arguments);

    /** Declares passively: throws unless the user has some permission on the exchange, and it exists. */
    void checkExchange(String name);

    void deleteExchange(String name, boolean ifUnused);

    void bindExchange(String destination, String source, String key, Map<String, ?> arguments);

    void unbindExchange(String destination, String source, String key, Map<String, ?> arguments);

    /** Declares a queue. Here an empty name has the broker choose one. */
    QueueStatus declareQueue(
            String name, boolean durable, boolean exclusive, boolean autoDelete, Map<String, ?> arguments);

    /** Declares passively: throws unless the user has some permission on the queue, it exists, and it is not locked. */
    QueueStatus checkQueue(String name);

    /** Tells a user with some permission on the queue whether it exists, without allocating, for a protocol that creates queues on first use. */
    boolean hasQueue(Slice name);

    /** Tells a publisher, without allocating, whether a queue or an in-process subscriber has this key of the nameless exchange. */
    boolean hasRecipient(Slice name);

    /** Lists a queue's bindings, but for the one to the nameless exchange. Remove one with {@link #unbindQueue}. */
    List<Binding> bindingsOf(String queue);

    /** Returns how many messages went with the queue. */
    int deleteQueue(String name, boolean ifUnused, boolean ifEmpty);

    /** Returns how many messages were removed. */
    int purgeQueue(String name);

    void bindQueue(String queue, String exchange, String key, Map<String, ?> arguments);

    void unbindQueue(String queue, String exchange, String key, Map<String, ?> arguments);
}
