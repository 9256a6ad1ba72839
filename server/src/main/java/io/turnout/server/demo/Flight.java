package io.turnout.server.demo;

import static java.util.Objects.requireNonNull;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.management.jsonl.EventReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** One of the bundled flights, whose source {@code flights.txt} gives. */
record Flight(Slice key, Slice properties, Slice contentType, Slice body) {
    private static final int MAX_BODY_BYTES = 1024;

    static List<Flight> load() throws IOException {
        List<Flight> flights = new ArrayList<>();
        try (InputStream packed = requireNonNull(Flight.class.getResourceAsStream("flights.jsonl.gz"))) {
            new EventReader(MAX_BODY_BYTES).read(new GZIPInputStream(packed), line -> {
                Slice properties = copy(line.properties());
                Slice contentType =
                        requireNonNull(EventProperties.of(properties).contentType());
                flights.add(new Flight(copy(line.key()), properties, contentType, copy(line.body())));
            });
        }
        return flights;
    }

    private static Slice copy(Slice slice) {
        return Slice.of(slice.toArray());
    }
}
