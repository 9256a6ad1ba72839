package io.turnout.engine.spi;

import io.turnout.engine.Binding;
import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
import java.util.Map;

/** Something that bindings lead to, such as a queue. It gets an event once, however many of its bindings match. */
public interface Destination extends AutoCloseable {
    /**
     * Adds a binding, even if an equal one exists.
     *
     * @throws IllegalArgumentException if the pattern is too long or {@code x-match} is not valid
     */
    Binding bind(Exchange source, String pattern, Map<String, ?> arguments);

    /** Tells whether an event would come here under today's bindings. For the thread of this destination's reader. */
    boolean isReachedBy(Exchange source, Slice key, Slice properties);

    /** Removes every binding. Events still in the ring no longer match this destination. */
    @Override
    void close();
}
