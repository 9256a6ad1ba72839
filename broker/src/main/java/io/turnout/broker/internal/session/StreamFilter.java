package io.turnout.broker.internal.session;

import io.turnout.broker.internal.model.Arguments;
import io.turnout.broker.internal.model.Name;
import io.turnout.broker.spi.Delivery;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldType;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Chooses a stream's messages by their {@code x-stream-filter-value}. Unlike RabbitMQ's, it lets no others through. */
final class StreamFilter implements Predicate<Delivery> {
    static final String ARGUMENT = "x-stream-filter";

    private static final Slice HEADER = Slice.of("x-stream-filter-value");

    private final Set<Name> wanted;
    private final boolean matchesUnfiltered;
    private final EventProperties properties = new EventProperties();
    private final Name probe = Name.probe();

    StreamFilter(Arguments arguments) {
        wanted = arguments.texts(ARGUMENT).stream().map(Name::of).collect(Collectors.toSet());
        matchesUnfiltered = arguments.flag("x-stream-match-unfiltered");
    }

    @Override
    public boolean test(Delivery delivery) {
        Field value = properties.wrap(delivery.properties()).headers().get(HEADER);
        return (value == null || value.type() != FieldType.STRING)
                ? matchesUnfiltered
                : wanted.contains(probe.wrap(value.asSlice()));
    }
}
