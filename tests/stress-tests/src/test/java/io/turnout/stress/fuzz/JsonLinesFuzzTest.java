package io.turnout.stress.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.EventView;
import io.turnout.management.jsonl.BadLineException;
import io.turnout.management.jsonl.EventLine;
import io.turnout.management.jsonl.EventReader;
import io.turnout.management.jsonl.EventWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A file is events up to a line that is named as bad, and each event is written so that it reads back the same. */
class JsonLinesFuzzTest extends FuzzTarget {
    private static final EventReader READER = new EventReader(1 << 20);
    private static final ByteArrayOutputStream WRITTEN = new ByteArrayOutputStream();

    @Override
    protected List<byte[]> seeds() {
        return texts(
                "\0{\0\0",
                "\uFEFF{\"key\":\"a.é\",\"body\":\"\\ud83d\\ude00\"}\r\n{\"key\":\"\",\"body\":\"\"}",
                """
                {"sequence":0,"time":"2001-01-31 10:30:00.5-0130","virtualHost":"v","private":true,"keyBase64":"/w==",\
                "deliveryMode":2,"priority":3.0,"timestamp":7,"replyTo":"r","bodyBase64":"gA=="}
                {"key":"k","body":"","exchange":"","propertiesBase64":"EAAC"}
                """,
                """
                {"key":"k","body":"","headers":{"s":"x","t":true,"v":null,"i":-1,"d":1e3,"a":[1,[],{"$long":1}],\
                "b":{"$byte":-1},"u":{"$unsignedShort":65535},"F":{"$float":0.1},"D":{"$decimal":1.50},\
                "T":{"$timestamp":9},"x":{"$bytesBase64":"AQ=="},"S":{"$stringBase64":"/w=="},"f":{"$ref":{}}}}
                """);
    }

    @Override
    protected boolean check(byte[] input) throws IOException {
        List<EventLine> events = new ArrayList<>();
        try {
            read(new ByteArrayInputStream(input), events);
        } catch (BadLineException refusal) {
            assertThat(refusal).hasMessageMatching("(?s)line [1-9]\\d*: .+");
        }
        for (EventLine event : events) {
            checkRoundTrip(event);
        }
        return !events.isEmpty();
    }

    static void checkRoundTrip(EventLine event) throws IOException {
        WRITTEN.reset();
        EventWriter writer = new EventWriter(WRITTEN);
        writer.write(viewOf(event));
        writer.flush();
        List<EventLine> again = new ArrayList<>();
        read(new ByteArrayInputStream(WRITTEN.toByteArray()), again);
        assertThat(again.stream().map(JsonLinesFuzzTest::content)).containsExactly(content(event));
    }

    /** Validates and copies each event, as publishing it would. */
    private static void read(InputStream in, List<EventLine> events) throws IOException {
        READER.read(in, line -> {
            boolean hasProperties =
                    !EventProperties.of(line.properties()).validate().isEmpty();
            events.add(new EventLine(
                    line.virtualHost(),
                    line.exchange(),
                    line.timeNanos(),
                    line.isPrivate(),
                    Slice.of(line.key().toArray()),
                    hasProperties ? Slice.of(line.properties().toArray()) : new Slice(),
                    Slice.of(line.body().toArray())));
        });
    }

    private static EventView viewOf(EventLine line) {
        int keyEnd = line.key().length();
        int bodyAt = keyEnd + line.properties().length();
        ByteBuffer all = ByteBuffer.allocate(bodyAt + line.body().length());
        List.of(line.key(), line.properties(), line.body()).forEach(part -> part.copyTo(all));
        EventView event = new EventView();
        event.wrap(all.array(), 0, keyEnd, keyEnd, bodyAt - keyEnd, bodyAt, all.capacity() - bodyAt);
        event.stamp(0, 0, line.timeNanos().orElse(0), line.isPrivate() ? EventFlags.PRIVATE : 0);
        event.source(line.virtualHost(), line.exchange());
        return event;
    }

    private static List<Object> content(EventLine line) {
        return List.of(
                line.virtualHost(),
                line.exchange(),
                line.timeNanos().orElse(0),
                line.isPrivate(),
                ByteBuffer.wrap(line.key().toArray()),
                ByteBuffer.wrap(line.properties().toArray()),
                ByteBuffer.wrap(line.body().toArray()));
    }
}
