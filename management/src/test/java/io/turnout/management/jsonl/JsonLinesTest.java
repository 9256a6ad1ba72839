package io.turnout.management.jsonl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Slice;
import io.turnout.engine.spi.EventView;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonLinesTest {
    private static final String GOOD = "{\"key\":\"é\",\"body\":\"b\"}";

    @Test
    void everyPropertyAndHeaderTypeIsWrittenAsItWasRead() throws IOException {
        String line = """
                {"sequence":0,"time":"1969-07-20T20:17:40.000000001Z","virtualHost":"moon","exchange":"","keyBase64":"/w==",\
                "contentType":"a","contentEncoding":"b","headers":{"s":"Þ😀\\n","t":true,"v":null,"i":-1,"l":4294967296,\
                "d":-0.0,"a":[1,[],{"$long":1}],"f":{"$ref":{}},"b":{"$byte":-1},"B":{"$unsignedByte":255},"h":{"$short":-2},\
                "u":{"$unsignedShort":65535},"I":{"$unsignedInt":4294967295},"F":{"$float":0.1},"D":{"$decimal":1.50},\
                "T":{"$timestamp":981106200},"x":{"$bytesBase64":"AQ=="},"S":{"$stringBase64":"/w=="}},"deliveryMode":2,\
                "priority":0,"correlationId":"c","replyTo":"d","expiration":"5","messageId":"","timestamp":7,"type":"e",\
                "userId":"f","appId":"g","clusterId":"h","bodyBase64":"gA=="}
                """;
        assertThat(new String(write(read(line.getBytes(UTF_8))), UTF_8)).isEqualTo(line);
    }

    @Test
    void anyEventComesBackByteForByte() throws IOException {
        Random random = new Random(2001);
        RandomProperties properties = new RandomProperties(random);
        List<EventView> events = new ArrayList<>();
        while (events.size() < 5000) {
            events.add(event(
                    "v" + random.nextInt(2),
                    "x\"",
                    random.nextLong(),
                    properties.bytes(),
                    properties.next(),
                    properties.bytes()));
        }
        byte[] written = write(events);
        List<EventView> again = read(written);

        assertThat(again).hasSameSizeAs(events);
        for (int i = 0; i < events.size(); i++) {
            assertThat(content(again.get(i))).as("event %d", i).isEqualTo(content(events.get(i)));
        }
        long opaque = new String(written, UTF_8)
                .lines()
                .filter(line -> line.contains("propertiesBase64"))
                .count();
        assertThat(opaque).as("both forms were tried").isBetween(200L, 3500L);
    }

    @Test
    void aFileAsWindowsSavesItGivesTheSameEvents() throws IOException {
        byte[] clean = write(read((GOOD + "\n" + GOOD + "\n").getBytes(UTF_8)));
        String untidy = "\r\n  " + GOOD + " \r\n\r\n" + GOOD.replace("}", ",\"time\":null,\"headers\":null}");

        assertThat(write(read(("\uFEFF" + untidy).getBytes(UTF_8)))).isEqualTo(clean);
        assertThat(write(read(untidy.getBytes(UTF_16)))).isEqualTo(clean);
        assertThatThrownBy(() -> read(untidy.getBytes(ISO_8859_1)))
                .hasMessageStartingWith("line 2: the text is not UTF-8");
    }

    @Test
    void timesAndNumbersAreReadAsOtherToolsWriteThem() throws IOException {
        String line = "{\"key\":\"a\",\"body\":\"\",\"time\":\"2001-01-31 10:30:00.5-0130\",\"priority\":3.0}";
        assertThat(new String(write(read(line.getBytes(UTF_8))), UTF_8))
                .contains("2001-01-31T12:00:00.500Z", "\"priority\":3,");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"body":"b"}                                          | the event has no "key"
            {"key":"a"}                                           | the event has no "body"
            {"key":7,"body":""}                                   | "key": expected a string, not 7
            {"key":"a","body":{}}                                 | "body": expected a string, not an object
            {"key":"a","key":"b","body":""}                       | "key": the line has already given this
            {"key":"a","body":"","bodyBase64":""}                 | "bodyBase64": the line has already given this
            {"key":"a","bodyBase64":"*"}                          | "bodyBase64": "*" is not base 64
            {"key":"a","boddy":""}                                | "boddy": an event has no such field
            {"key":"a","body":"\\ud800"}                          | half a surrogate pair
            {"key":"a","body":"","time":"2001-01-01T00:00:00"}    | is not a date and time with a zone
            {"key":"a","body":"","time":"2001-02-30T00:00:00Z"}   | is not a date and time with a zone
            {"key":"a","body":"","time":"9999-01-01T00:00:00Z"}   | is outside the years
            {"key":"a","body":"","priority":2.5}                  | "priority": expected a whole number, not 2.5
            {"key":"a","body":"","priority":256}                  | "priority": expected 0 to 255
            {"key":"a","body":"","headers":{"n":1,"n":2}}         | "n" is given twice
            {"key":"a","body":"","headers":{"n":1e999}}           | is too large
            {"key":"a","body":"","headers":{"n":{"$byte":128}}}   | expected -128 to 127
            {"key":"a","body":"","type":"","propertiesBase64":""} | none may stand beside it
            {"key":"a","body":"b"                                 | the line ends before its object does
            {"key":"a","body":"b                                  | not valid JSON
            {key:"a"}                                             | not valid JSON
            [{"key":"a","body":"b"}]                              | expected one JSON object on each line, not an array
            hello                                                 | not valid JSON
            """)
    void aBadLineIsNamedWithItsCause(String line, String cause) {
        assertThatThrownBy(() -> read((GOOD + "\n\n" + line + "\n" + GOOD).getBytes(UTF_8)))
                .isInstanceOf(BadLineException.class)
                .hasMessageStartingWith("line 3: ")
                .hasMessageContaining(cause);
    }

    @Test
    void aHugeOrDeepValueIsRefused() {
        String deep = "{\"key\":\"a\",\"body\":\"\",\"headers\":{\"a\":" + "[".repeat(100_000);
        String huge = "{\"key\":\"a\",\"body\":\"" + "x".repeat(3 << 20) + "\"}";
        assertThatThrownBy(() -> read(deep.getBytes(UTF_8)))
                .hasMessageStartingWith("line 1: a value is too long or nested too deep");
        assertThatThrownBy(() -> read(huge.getBytes(UTF_8))).hasMessageEndingWith("the limit on a body is 1024 bytes");
    }

    private static List<EventView> read(byte[] file) throws IOException {
        List<EventView> events = new ArrayList<>();
        new EventReader(1024)
                .read(
                        new ByteArrayInputStream(file),
                        line -> events.add(event(
                                line.virtualHost(),
                                line.exchange(),
                                line.timeNanos().orElse(0),
                                line.key().toArray(),
                                line.properties().toArray(),
                                line.body().toArray())));
        return events;
    }

    private static byte[] write(List<EventView> events) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        EventWriter writer = new EventWriter(file);
        for (EventView event : events) {
            writer.write(event);
        }
        writer.flush();
        return file.toByteArray();
    }

    private static EventView event(
            String virtualHost, String exchange, long time, byte[] key, byte[] properties, byte[] body) {
        int bodyAt = key.length + properties.length;
        byte[] all = ByteBuffer.allocate(bodyAt + body.length)
                .put(key)
                .put(properties)
                .put(body)
                .array();
        EventView event = new EventView();
        event.wrap(all, 0, key.length, key.length, properties.length, bodyAt, body.length);
        event.stamp(0, time, time, 0);
        event.source(virtualHost, exchange);
        return event;
    }

    private static List<Object> content(EventView event) {
        return List.of(
                event.virtualHost(),
                event.exchange(),
                event.timeNanos(),
                bytes(event.key()),
                bytes(event.encodedProperties()),
                bytes(event.body()));
    }

    private static String bytes(Slice slice) {
        return new String(slice.toArray(), ISO_8859_1);
    }
}
