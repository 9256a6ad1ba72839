package io.turnout.engine;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where events are published, and whose bindings choose who gets them. Safe for any thread. */
public interface Exchange {
    String name();

    ExchangeType type();

    VirtualHost virtualHost();

    /** Passes events that match the pattern on to another exchange. Cycles are safe. */
    default Binding bind(Exchange destination, String pattern) {
        return bind(destination, pattern, Map.of());
    }

    /** As {@link #bind(Exchange, String)}, with the arguments that a headers exchange matches on. */
    Binding bind(Exchange destination, String pattern, Map<String, ?> arguments);

    /** Names the exchange of this virtual host that takes the events for which this one has no binding. */
    void setAlternate(@Nullable String exchangeName);

    /** Lists the bindings that an event with this key and no headers would follow, through other exchanges too. */
    default List<Binding> explain(String key) {
        return explain(key, Map.of());
    }

    /** Lists the bindings that an event with this key and these headers would follow. */
    List<Binding> explain(String key, Map<String, ?> headers);

    /** Lists the bindings that lead from this exchange, in no particular order. */
    List<Binding> bindings();

    /** Tells whether any binding leads from this exchange: to a subscription, a queue or another exchange. */
    boolean hasBindings();

    /** Removes this exchange and every binding from or to it. Publishing to it then throws. */
    void delete();

    boolean isDeleted();
}
