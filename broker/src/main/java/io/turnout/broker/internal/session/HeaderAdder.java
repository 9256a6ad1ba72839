package io.turnout.broker.internal.session;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.PropertiesBuilder;

/** Adds a header to properties without garbage. */
final class HeaderAdder {
    private final EventProperties properties = new EventProperties();
    private PropertiesBuilder builder = new PropertiesBuilder();
    private PropertiesBuilder spare = new PropertiesBuilder();

    /** Returns bytes that are valid until the next call, which may be given them to add a further header. */
    Slice withHeader(Slice encoded, String header, long value) {
        PropertiesBuilder next = spare;
        spare = builder;
        builder = next;
        return builder.from(properties.wrap(encoded)).header(header, value).encoded();
    }

    boolean hasHeader(Slice encoded, String header) {
        return properties.wrap(encoded).headers().get(header) != null;
    }
}
