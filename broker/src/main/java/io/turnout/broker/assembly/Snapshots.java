package io.turnout.broker.assembly;

import io.turnout.broker.internal.model.BindingEntry;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.queue.Link;
import io.turnout.broker.internal.queue.Queue;
import io.turnout.broker.internal.session.BrokerClient;
import io.turnout.broker.internal.session.BrokerSession;
import io.turnout.broker.internal.session.QueueConsumer;
import io.turnout.broker.spi.BindingInfo;
import io.turnout.broker.spi.ChannelInfo;
import io.turnout.broker.spi.ConnectionInfo;
import io.turnout.broker.spi.ConsumerInfo;
import io.turnout.broker.spi.ExchangeInfo;
import io.turnout.broker.spi.QueueInfo;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.FieldTable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Copies the broker's parts into records that can leave the event loop. */
final class Snapshots {
    private Snapshots() {}

    static ExchangeInfo of(ExchangeEntry exchange) {
        ExchangeEntry.Settings settings = exchange.settings;
        return new ExchangeInfo(
                exchange.host.name,
                exchange.name,
                exchange.type(),
                settings.durable(),
                settings.autoDelete(),
                settings.internal(),
                settings.alternate() == null ? Map.of() : Map.of(ExchangeEntry.ALTERNATE, settings.alternate()),
                exchange.published);
    }

    static QueueInfo of(Queue queue) {
        return new QueueInfo(
                queue.host.name,
                queue.name,
                queue.settings.type,
                queue.settings.durable,
                queue.settings.autoDelete,
                queue.owner == null ? null : queue.owner.name(),
                Collections.unmodifiableMap(queue.settings.arguments),
                queue.contents.readyCount(),
                queue.unacked,
                queue.heldLetters,
                queue.consumers.count(),
                queue.tally.counts());
    }

    static BindingInfo of(BindingEntry binding) {
        return new BindingInfo(
                binding.source.host.name,
                binding.source.name,
                binding.destination.name,
                binding.destination instanceof Queue,
                binding.pattern,
                binding.sortedArguments.length == 0
                        ? Map.of()
                        : new FieldTable()
                                .wrap(Slice.of(binding.sortedArguments))
                                .toMap());
    }

    static ConnectionInfo of(BrokerClient client) {
        return new ConnectionInfo(
                client.name(),
                client.host.name,
                client.user().name(),
                Objects.requireNonNull(client.peer),
                client.connectedAtMillis,
                client.sessions.size(),
                client.blocked,
                client.isWritable());
    }

    static ChannelInfo of(BrokerSession session) {
        return new ChannelInfo(
                session.client.name(),
                session.listener.channel(),
                session.client.host.name,
                session.client.user().name(),
                session.consumers.size(),
                session.deliveries.unsettledCount(),
                session.consumerPrefetch,
                limit(session.deliveries.prefetch),
                session.deliveries.tally.counts());
    }

    static ConsumerInfo of(Link link) {
        QueueConsumer consumer = QueueConsumer.of(link);
        BrokerClient client = consumer.session.client;
        List<Link> links = link.queue.consumers.links;
        return new ConsumerInfo(
                client.host.name,
                link.queue.name,
                consumer.receiver.tag(),
                client.name(),
                consumer.session.listener.channel(),
                client.user().name(),
                !consumer.noAck,
                consumer.options.exclusive(),
                !link.queue.settings.singleActiveConsumer || (!links.isEmpty() && links.get(0) == link),
                limit(consumer.prefetch),
                link.queue.settings.type.equals("stream") ? 0 : link.queue.contents.readyCount(),
                consumer.unsettled,
                client.isWritable(),
                Collections.unmodifiableMap(consumer.options.arguments()));
    }

    private static int limit(int prefetch) {
        return prefetch == Integer.MAX_VALUE ? 0 : prefetch;
    }
}
