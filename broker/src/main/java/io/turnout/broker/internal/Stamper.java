package io.turnout.broker.internal;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.PropertiesBuilder;

/** Adds a header to properties without garbage. */
final class Stamper {
    private final EventProperties properties = new EventProperties();
    private final PropertiesBuilder builder = new PropertiesBuilder();

    /** Returns bytes that are valid until the next call. */
    Slice withHeader(Slice encoded, String header, long value) {
        return builder.from(properties.wrap(encoded)).header(header, value).encoded();
    }
}
