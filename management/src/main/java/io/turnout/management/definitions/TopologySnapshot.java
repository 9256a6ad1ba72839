package io.turnout.management.definitions;

import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.BindingInfo;
import io.turnout.broker.spi.ExchangeInfo;
import io.turnout.broker.spi.QueueInfo;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One virtual host's exchanges, queues and bindings at one moment. */
record TopologySnapshot(List<ExchangeInfo> exchanges, List<QueueInfo> queues, List<BindingInfo> bindings) {
    static final String RESERVED = "amq.";

    static TopologySnapshot of(Administration broker, String virtualHost) {
        return new TopologySnapshot(
                broker.exchanges(virtualHost).toList(),
                broker.queues(virtualHost).toList(),
                broker.bindings(virtualHost).toList());
    }

    /** Returns what this has and another lacks. */
    TopologySnapshot without(TopologySnapshot other) {
        return new TopologySnapshot(
                minus(exchanges, other.exchanges, ExchangeInfo::name),
                minus(queues, other.queues, QueueInfo::name),
                minus(
                        bindings,
                        other.bindings,
                        binding -> List.of(
                                binding.source(),
                                binding.destination(),
                                binding.toQueue(),
                                TopologyJson.propertiesKey(binding))));
    }

    private static <T> List<T> minus(List<T> all, List<T> others, Function<T, Object> identity) {
        Set<Object> known = others.stream().map(identity).collect(Collectors.toSet());
        return all.stream().filter(one -> !known.contains(identity.apply(one))).toList();
    }
}
