package io.turnout.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A namespace of exchanges. Each starts with the nameless direct exchange, {@code amq.direct}, {@code amq.topic},
 * {@code amq.fanout}, {@code amq.headers} and {@code amq.match}. Safe for any thread.
 */
public interface VirtualHost {
    /** The name of the virtual host that every engine has. */
    String DEFAULT = "/";

    String name();

    /**
     * Returns the exchange of this name, which is created if there is none.
     *
     * @throws IllegalArgumentException if it exists with another type
     */
    Exchange declareExchange(String name, ExchangeType type);

    /**
     * Returns the exchange of this name.
     *
     * @throws IllegalArgumentException if there is none
     */
    Exchange exchange(String name);

    @Nullable
    Exchange findExchange(String name);

    List<Exchange> exchanges();

    /** Removes this virtual host and its exchanges. */
    void delete();
}
