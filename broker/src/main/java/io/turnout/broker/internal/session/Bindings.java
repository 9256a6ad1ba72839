package io.turnout.broker.internal.session;

import static io.turnout.broker.internal.model.Names.EXCHANGE;
import static io.turnout.broker.internal.model.Names.QUEUE;
import static io.turnout.broker.internal.model.Names.exchangeName;
import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.internal.model.Access;
import io.turnout.broker.internal.model.BindingEntry;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.model.Host;
import io.turnout.broker.internal.model.Resource;
import io.turnout.broker.spi.BrokerException;
import io.turnout.engine.Slice;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes and removes one session's bindings, with RabbitMQ's checks in RabbitMQ's order. */
final class Bindings {
    private final BrokerClient client;
    private final Host host;
    private final Access access;
    private final QueueLookup queues;

    Bindings(BrokerClient client, QueueLookup queues) {
        this.client = client;
        host = client.host;
        access = client.access;
        this.queues = queues;
    }

    void bindExchange(String destination, String source, String key, Map<String, ?> arguments) {
        String name = exchangeName(destination);
        Slice from = start(EXCHANGE, name, source);
        bind(host.requireExchange(from), host.requireExchange(Slice.of(name)), key, arguments);
    }

    void unbindExchange(String destination, String source, String key, Map<String, ?> arguments) {
        String name = exchangeName(destination);
        Slice from = start(EXCHANGE, name, source);
        unbind(host.findExchange(from), host.findExchange(Slice.of(name)), key, arguments);
    }

    void bindQueue(String queue, String exchange, String key, Map<String, ?> arguments) {
        String name = queues.name(queue);
        Slice from = start(QUEUE, name, exchange);
        bind(host.requireExchange(from), queues.require(name), queues.keyFor(queue, key), arguments);
    }

    void unbindQueue(String queue, String exchange, String key, Map<String, ?> arguments) {
        String name = queues.name(queue);
        Slice from = start(QUEUE, name, exchange);
        unbind(host.findExchange(from), queues.find(name), queues.keyFor(queue, key), arguments);
    }

    /** Checks what binding and unbinding have in common, and returns the source's name as it was checked. */
    private Slice start(String kind, String destination, String source) {
        access.checkWrite(kind, destination);
        String name = exchangeName(source);
        access.checkRead(EXCHANGE, name);
        return Slice.of(name);
    }

    private void bind(ExchangeEntry source, Resource destination, String key, Map<String, ?> arguments) {
        access.checkTopicRead(source, key);
        host.checkRoomFor(source, destination, key, arguments);
        BindingEntry binding;
        try {
            binding = host.bind(source, destination, key, arguments);
        } catch (IllegalArgumentException e) {
            throw new BrokerException(PRECONDITION_FAILED, String.valueOf(e.getMessage()));
        }
        if (source.isKept() && destination.isKept()) {
            if (binding != null) {
                host.define(binding);
            }
            client.awaitDefinitions();
        }
    }

    private void unbind(
            @Nullable ExchangeEntry source, @Nullable Resource destination, String key, Map<String, ?> arguments) {
        if (source != null) {
            access.checkTopicRead(source, key);
        }
        if (source != null && destination != null) {
            host.unbind(new BindingEntry(source, destination, key, arguments));
            client.finishRemoval();
        }
    }
}
