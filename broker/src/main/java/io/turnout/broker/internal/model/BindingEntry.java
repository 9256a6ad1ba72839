package io.turnout.broker.internal.model;

import io.turnout.engine.Binding;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.spi.bytes.Slices;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A binding that a client made. Two are equal if making the second would change nothing. */
public final class BindingEntry {
    public final ExchangeEntry source;
    public final Resource destination;
    public final String pattern;
    public final byte[] sortedArguments;
    public long definitionId;
    int heapBytes;

    public @Nullable Binding inEngine;

    /** How many bindings its virtual host had had before this one. */
    public long ordinal;

    public BindingEntry(ExchangeEntry source, Resource destination, String pattern, Map<String, ?> arguments) {
        this.source = source;
        this.destination = destination;
        this.pattern = pattern;
        sortedArguments = arguments.isEmpty() ? Slices.NO_BYTES : FieldTable.encode(new TreeMap<>(arguments));
    }

    /** Makes the engine's binding, which is what events follow. */
    public void route(Map<String, ?> arguments) {
        inEngine = destination.bindTo(source.exchange, pattern, arguments);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BindingEntry that
                && source == that.source
                && destination == that.destination
                && pattern.equals(that.pattern)
                && Arrays.equals(sortedArguments, that.sortedArguments);
    }

    @Override
    public int hashCode() {
        return Objects.hash(source, destination, pattern, Arrays.hashCode(sortedArguments));
    }
}
