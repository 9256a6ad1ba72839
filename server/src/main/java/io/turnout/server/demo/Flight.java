package io.turnout.server.demo;

import static java.util.Objects.requireNonNull;

import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.Property;
import io.turnout.management.jsonl.EventReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPInputStream;

/** One of the bundled flights, whose source {@code flights.txt} gives. */
record Flight(Slice key, Slice contentType, Slice body) {
    private static final int MAX_BODY_BYTES = 1024;

    static List<Message> load() throws IOException {
        List<Message> flights = new ArrayList<>();
        try (InputStream packed = requireNonNull(Flight.class.getResourceAsStream("flights.jsonl.gz"))) {
            new EventReader(MAX_BODY_BYTES)
                    .read(
                            new GZIPInputStream(packed),
                            line -> flights.add(new Message(
                                    Destination.topic(line.key().toString()),
                                    line.properties().toArray(),
                                    line.body().toArray())));
        }
        return flights;
    }

    static Flight of(Message message) {
        return new Flight(
                Slice.of(message.destination().key()),
                Slice.of(Objects.toString(message.property(Property.CONTENT_TYPE), "")),
                Slice.of(message.body()));
    }
}
