package io.turnout.transport.amqp;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a client says of itself in the handshake, where that changes how it is served.
 *
 * @param hearsCancel whether it understands a {@code basic.cancel} from the server
 * @param hearsBlocked whether it understands {@code connection.blocked}
 * @param adjustsRunningConsumers whether it expects {@code basic.qos} to reach consumers that already run. Celery, on
 *     py-amqp, raises its prefetch for each delayed task; it asks for a channel-wide limit only from a server named
 *     RabbitMQ, and would stall on any other.
 * @param description its properties that are text, such as its product and the connection's name
 */
record Capabilities(
        boolean hearsCancel, boolean hearsBlocked, boolean adjustsRunningConsumers, Map<String, ?> description) {
    static final Capabilities NONE = new Capabilities(false, false, false, Map.of());

    private static final String CAPABILITIES = "capabilities";
    private static final String CANCEL = "consumer_cancel_notify";
    private static final String BLOCKED = "connection.blocked";

    /** What the server says of itself. */
    static final Map<String, ?> SERVER_PROPERTIES = Map.of(
            "product",
            "Turnout",
            "version",
            version(),
            "platform",
            "Java",
            CAPABILITIES,
            Stream.of(
                            "publisher_confirms",
                            "exchange_exchange_bindings",
                            "basic.nack",
                            CANCEL,
                            BLOCKED,
                            "consumer_priorities",
                            "authentication_failure_close",
                            "per_consumer_qos",
                            "direct_reply_to")
                    .collect(Collectors.toMap(name -> name, name -> true)));

    static Capabilities of(Map<String, ?> clientProperties) {
        Map<?, ?> listed = clientProperties.get(CAPABILITIES) instanceof Map<?, ?> map ? map : Map.of();
        return new Capabilities(
                listed.get(CANCEL) instanceof Boolean cancel && cancel,
                listed.get(BLOCKED) instanceof Boolean blocked && blocked,
                "py-amqp".equals(clientProperties.get("product")),
                clientProperties.entrySet().stream()
                        .filter(property -> property.getValue() instanceof String)
                        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    private static String version() {
        try (InputStream in = Capabilities.class.getResourceAsStream("build.properties")) {
            Properties build = new Properties();
            build.load(in);
            return build.getProperty("version");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
