package io.turnout.management.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.bytes.Slices;
import io.turnout.management.jsonl.EventWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Cuts events down to previews of a bounded size. */
final class Previewer {
    static final int BODY_BYTES = 4096;
    private static final int PROPERTY_BYTES = 4096;

    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final EventView cut = new EventView();
    private final EventWriter writer;

    Previewer() {
        try {
            writer = new EventWriter(line);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Preview preview(EventView event) {
        Slice key = event.key();
        Slice properties = event.encodedProperties();
        Slice body = event.body();
        int propertyBytes = properties.length() <= PROPERTY_BYTES ? properties.length() : 0;
        int shownBytes = shownBytes(body);
        cut.wrap(event);
        cut.wrap(
                Slices.array(key),
                Slices.offset(key),
                key.length(),
                Slices.offset(properties),
                propertyBytes,
                Slices.offset(body),
                shownBytes);
        return new Preview(
                json(),
                NANOSECONDS.toMillis(event.recordedTimeNanos()),
                body.length(),
                shownBytes,
                properties.length() - propertyBytes);
    }

    private String json() {
        try {
            line.reset();
            writer.write(cut);
            writer.flush();
            return line.toString(UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A cut through the middle of a character would make text look like binary. */
    private static int shownBytes(Slice body) {
        int end = Math.min(body.length(), BODY_BYTES);
        while (end < body.length() && end > BODY_BYTES - 3 && (body.getByte(end) & 0xC0) == 0x80) {
            end--;
        }
        return end;
    }
}
