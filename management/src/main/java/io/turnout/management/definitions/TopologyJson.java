package io.turnout.management.definitions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.broker.spi.BindingInfo;
import io.turnout.broker.spi.ExchangeInfo;
import io.turnout.broker.spi.QueueInfo;
import io.turnout.broker.spi.Topology;
import io.turnout.engine.properties.FieldTable;
import io.turnout.management.json.Document;
import io.turnout.management.json.Fields;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Exchanges, queues and bindings in RabbitMQ's JSON, as far as they are declared. */
public final class TopologyJson {
    private static final int DIGEST_CHARACTERS = 12;

    private TopologyJson() {}

    public static Document of(ExchangeInfo exchange) {
        return Document.of("name", exchange.name())
                .with("vhost", exchange.virtualHost())
                .with("type", exchange.type())
                .with("durable", exchange.durable())
                .with("auto_delete", exchange.autoDelete())
                .with("internal", exchange.internal())
                .with("arguments", exchange.arguments());
    }

    public static Document of(QueueInfo queue) {
        return Document.of("name", queue.name())
                .with("vhost", queue.virtualHost())
                .with("durable", queue.durable())
                .with("auto_delete", queue.autoDelete())
                .with("arguments", queue.arguments());
    }

    public static Document of(BindingInfo binding) {
        return Document.of("source", binding.source())
                .with("vhost", binding.virtualHost())
                .with("destination", binding.destination())
                .with("destination_type", binding.toQueue() ? "queue" : "exchange")
                .with("routing_key", binding.key())
                .with("arguments", binding.arguments());
    }

    /** Returns what tells a binding from the others between the same two ends. Without arguments it is RabbitMQ's. */
    public static String propertiesKey(BindingInfo binding) {
        String key = escape(binding.key()).replace("%20", "+");
        if (binding.arguments().isEmpty()) {
            return key.isEmpty() ? "~" : key;
        }
        String digest = UUID.nameUUIDFromBytes(FieldTable.encode(new TreeMap<>(binding.arguments())))
                .toString()
                .replace("-", "");
        return key + "~" + digest.substring(0, DIGEST_CHARACTERS);
    }

    /** Escapes a name for a URL's path. */
    public static String escape(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("*", "%2A");
    }

    public static void declareExchange(Topology topology, String name, Fields exchange) {
        exchange.allowOnly("name", "vhost", "type", "durable", "auto_delete", "internal", "arguments");
        topology.declareExchange(
                name,
                exchange.text("type", "direct"),
                exchange.flag("durable", false),
                exchange.flag("auto_delete", false),
                exchange.flag("internal", false),
                exchange.table("arguments"));
    }

    public static void declareQueue(Topology topology, String name, Fields queue) {
        queue.allowOnly("name", "vhost", "type", "durable", "auto_delete", "exclusive", "node", "arguments");
        if (name.isBlank()) {
            throw queue.fault("name", "a queue needs a name");
        } else if (queue.flag("exclusive", false)) {
            throw queue.fault("exclusive", "only a connection can have an exclusive queue");
        }
        Map<String, @Nullable Object> arguments = new LinkedHashMap<>(queue.table("arguments"));
        if (!queue.text("type", "classic").equals("classic")) {
            arguments.putIfAbsent("x-queue-type", queue.text("type"));
        }
        topology.declareQueue(name, queue.flag("durable", false), false, queue.flag("auto_delete", false), arguments);
    }

    /** Reads the key and the arguments of a binding between these ends. */
    public static BindingInfo binding(
            String virtualHost, String source, String destination, boolean toQueue, Fields binding) {
        binding.allowOnly(
                "vhost", "source", "destination", "destination_type", "routing_key", "arguments", "properties_key");
        return new BindingInfo(
                virtualHost, source, destination, toQueue, binding.text("routing_key", ""), binding.table("arguments"));
    }

    public static void bind(Topology topology, BindingInfo binding) {
        if (binding.toQueue()) {
            topology.bindQueue(binding.destination(), binding.source(), binding.key(), binding.arguments());
        } else {
            topology.bindExchange(binding.destination(), binding.source(), binding.key(), binding.arguments());
        }
    }

    public static void unbind(Topology topology, BindingInfo binding) {
        if (binding.toQueue()) {
            topology.unbindQueue(binding.destination(), binding.source(), binding.key(), binding.arguments());
        } else {
            topology.unbindExchange(binding.destination(), binding.source(), binding.key(), binding.arguments());
        }
    }
}
