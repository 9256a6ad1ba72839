package io.turnout.management.definitions;

import io.turnout.broker.Permissions;
import io.turnout.broker.User;
import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.SessionListener;
import io.turnout.broker.spi.Topology;
import io.turnout.management.json.Fields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Declares the exchanges, queues and bindings of definitions under the broker's own rules. It is one task of the event
 * loop, which it undoes if anything is refused, so no client sees half of it.
 */
final class TopologyImport implements SessionListener {
    private record HostImport(Client client, Topology topology, TopologySnapshot before) {}

    private final Broker broker;
    private final User importer = User.named("").with(User.ANY_VIRTUAL_HOST, Permissions.ALL);
    private final Map<String, HostImport> hosts = new HashMap<>();
    private final List<String> skipped = new ArrayList<>();
    private final @Nullable String onlyHost;

    /** With one virtual host everything goes there, whatever the definitions say. */
    TopologyImport(Broker broker, @Nullable String onlyHost) {
        this.broker = broker;
        this.onlyHost = onlyHost;
    }

    /** Returns the names of the queues that it left out, because only a broker can give them. */
    List<String> run(Fields definitions) {
        try {
            each(definitions, "exchanges", (topology, exchange) -> {
                if (!exchange.text("name").isEmpty()) {
                    TopologyJson.declareExchange(topology, exchange.text("name"), exchange);
                }
            });
            each(definitions, "queues", this::declareQueue);
            each(definitions, "bindings", this::bind);
            return skipped;
        } catch (RuntimeException | OutOfMemoryError e) {
            hosts.forEach(this::undo);
            throw e;
        } finally {
            hosts.values().forEach(host -> host.client().close());
        }
    }

    @Override
    public void onConfirmed(long upTo) {} // it publishes nothing

    @Override
    public void onRefused(long number) {}

    @Override
    public void onReturned(Delivery message) {}

    private void each(Fields definitions, String list, BiConsumer<Topology, Fields> declare) {
        for (Fields entry : definitions.objects(list)) {
            try {
                declare.accept(
                        hosts.computeIfAbsent(hostOf(entry), this::connect).topology(), entry);
            } catch (BrokerException e) {
                throw entry.fault(String.valueOf(e.getMessage()));
            }
        }
    }

    private void declareQueue(Topology topology, Fields queue) {
        if (queue.text("name").startsWith(TopologySnapshot.RESERVED)) {
            skipped.add(queue.text("name"));
        } else {
            TopologyJson.declareQueue(topology, queue.text("name"), queue);
        }
    }

    private void bind(Topology topology, Fields binding) {
        String type = binding.text("destination_type");
        String destination = binding.text("destination");
        if (!type.equals("queue") && !type.equals("exchange")) {
            throw binding.fault("destination_type", "expected queue or exchange");
        } else if (destination.isEmpty()) {
            throw binding.fault("destination", "a binding needs one");
        } else if (type.equals("exchange") || !skipped.contains(destination)) {
            TopologyJson.bind(
                    topology,
                    TopologyJson.binding(
                            hostOf(binding), binding.text("source"), destination, type.equals("queue"), binding));
        }
    }

    private String hostOf(Fields entry) {
        return onlyHost != null ? onlyHost : entry.text("vhost");
    }

    private HostImport connect(String virtualHost) {
        Client client = broker.connect(importer, virtualHost, () -> {});
        return new HostImport(
                client, client.openSession(this).topology(), TopologySnapshot.of(broker.administration(), virtualHost));
    }

    private void undo(String virtualHost, HostImport host) {
        Topology topology = host.topology();
        TopologySnapshot added =
                TopologySnapshot.of(broker.administration(), virtualHost).without(host.before());
        added.bindings().forEach(binding -> TopologyJson.unbind(topology, binding));
        added.queues().forEach(queue -> topology.deleteQueue(queue.name(), false, false));
        added.exchanges().forEach(exchange -> topology.deleteExchange(exchange.name(), false));
        // An auto-delete exchange that had no binding went with the one that it was given.
        TopologySnapshot lost = host.before().without(TopologySnapshot.of(broker.administration(), virtualHost));
        lost.exchanges()
                .forEach(exchange -> topology.declareExchange(
                        exchange.name(),
                        exchange.type(),
                        exchange.durable(),
                        exchange.autoDelete(),
                        exchange.internal(),
                        exchange.arguments()));
        lost.bindings().stream()
                .filter(binding -> !binding.toQueue())
                .forEach(binding -> TopologyJson.bind(topology, binding));
    }
}
