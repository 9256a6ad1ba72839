package io.turnout.management.scan;

import static java.util.Comparator.comparing;

import io.turnout.broker.spi.BindingInfo;
import io.turnout.broker.spi.ChannelInfo;
import io.turnout.broker.spi.ConnectionInfo;
import io.turnout.broker.spi.ConsumerInfo;
import io.turnout.broker.spi.ExchangeInfo;
import io.turnout.broker.spi.QueueInfo;
import java.util.Comparator;

/** The default order of each kind of listing. Each tells any two objects apart, as {@link SortedScan} needs. */
public final class Orders {
    public static final Comparator<QueueInfo> QUEUES =
            comparing(QueueInfo::virtualHost).thenComparing(QueueInfo::name);
    public static final Comparator<ExchangeInfo> EXCHANGES =
            comparing(ExchangeInfo::virtualHost).thenComparing(ExchangeInfo::name);
    public static final Comparator<BindingInfo> BINDINGS = comparing(BindingInfo::virtualHost)
            .thenComparing(BindingInfo::source)
            .thenComparing(BindingInfo::key)
            .thenComparing(BindingInfo::destination)
            .thenComparing(BindingInfo::toQueue)
            .thenComparing(binding -> binding.arguments().toString());
    public static final Comparator<ConnectionInfo> CONNECTIONS =
            comparing(ConnectionInfo::virtualHost).thenComparing(ConnectionInfo::name);
    public static final Comparator<ChannelInfo> CHANNELS = comparing(ChannelInfo::virtualHost)
            .thenComparing(ChannelInfo::connection)
            .thenComparingInt(ChannelInfo::number);
    public static final Comparator<ConsumerInfo> CONSUMERS = comparing(ConsumerInfo::virtualHost)
            .thenComparing(ConsumerInfo::queue)
            .thenComparing(ConsumerInfo::connection)
            .thenComparingInt(ConsumerInfo::channel)
            .thenComparing(ConsumerInfo::tag);

    private Orders() {}
}
