package io.turnout.broker.internal.model;

import io.turnout.engine.properties.FieldTable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The field tables in which the journal holds queues, exchanges and bindings. {@code docs/queue-records.md} lists their fields. */
public final class DefinitionTables {
    public static final String KIND = "kind";
    public static final String QUEUE = "queue";
    public static final String EXCHANGE = "exchange";
    public static final String BINDING = "binding";

    public static final String HOST = "vhost";
    public static final String NAME = "name";
    public static final String TYPE = "type";
    public static final String AUTO_DELETE = "auto-delete";
    public static final String INTERNAL = "internal";
    public static final String ALTERNATE = "alternate";
    public static final String EMBEDDED = "embedded";
    public static final String ARGUMENTS = "arguments";
    public static final String SELECTOR = "selector";
    public static final String SOURCE = "source";
    public static final String PATTERN = "pattern";
    public static final String DESTINATION_KIND = "destination-kind";

    private DefinitionTables() {}

    public static Map<String, Object> ofQueue(
            Host host, String queue, QueueSettings settings, @Nullable String selector) {
        Map<String, Object> table = new HashMap<>(Map.of(KIND, QUEUE, HOST, host.name, NAME, queue));
        table.put(AUTO_DELETE, settings.autoDelete);
        table.put(ARGUMENTS, FieldTable.encode(settings.arguments));
        if (selector != null) {
            table.put(SELECTOR, selector);
        }
        return table;
    }

    static Map<String, Object> of(ExchangeEntry exchange) {
        ExchangeEntry.Settings settings = exchange.settings;
        Map<String, Object> table = new HashMap<>(
                Map.of(KIND, EXCHANGE, HOST, exchange.host.name, NAME, exchange.name, TYPE, exchange.type()));
        table.put(AUTO_DELETE, settings.autoDelete());
        table.put(INTERNAL, settings.internal());
        table.put(EMBEDDED, settings.embedded());
        if (settings.alternate() != null) {
            table.put(ALTERNATE, settings.alternate());
        }
        return table;
    }

    static Map<String, Object> of(BindingEntry binding) {
        Map<String, Object> table =
                new HashMap<>(Map.of(KIND, BINDING, HOST, binding.source.host.name, NAME, binding.destination.name));
        table.put(DESTINATION_KIND, binding.destination instanceof ExchangeEntry ? EXCHANGE : QUEUE);
        table.put(SOURCE, binding.source.name);
        table.put(PATTERN, binding.pattern);
        table.put(ARGUMENTS, binding.sortedArguments);
        return table;
    }
}
