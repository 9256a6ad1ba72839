package io.turnout.stress.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.MalformedFrameException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.turnout.codec.stomp.HeaderWriter;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompDecoder;
import io.turnout.codec.stomp.StompEncoder;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.codec.stomp.StompLimits;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.FieldType;
import io.turnout.engine.properties.MalformedPropertiesException;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.management.jsonl.EventLine;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;

/** Properties and tables that pass validation read as RabbitMQ's client reads them, and survive every other form. */
class PropertiesFuzzTest extends FuzzTarget {
    private static final StompLimits UNLIMITED = new StompLimits(Integer.MAX_VALUE, Integer.MAX_VALUE, 1);

    @Override
    protected List<byte[]> seeds() {
        PropertiesBuilder builder = new PropertiesBuilder().persistent(true).priority(3);
        byte[] octets = builder.encoded().toArray();
        builder.contentType("text/plain").replyTo("amq.gen-1").expiration("5").timestampSeconds(7);
        byte[] texts = builder.encoded().toArray();
        builder.header("s", "é\n:").header("t", true).header("l", 1L).header("d", 0.5);
        builder.header("a", Arrays.asList((byte) 1, (short) 2, 3, 4f, null, new byte[2], new BigDecimal("1.50")));
        builder.header("f", Map.of("$long", Map.of("T", Instant.EPOCH))).header("reply-to", "/queue/amq.gen-1");
        return List.of(octets, texts, builder.encoded().toArray());
    }

    @Override
    protected boolean check(byte[] input) throws IOException {
        EventProperties properties = EventProperties.of(Slice.of(input));
        try {
            // Reading without validation first may fail only in the same way.
            assertThat(properties.toString()).startsWith("{");
            properties.validate();
        } catch (MalformedPropertiesException refusal) {
            return false;
        }
        if (properties.isEmpty()) {
            return true;
        }
        assertThat(new PropertiesBuilder().from(properties).encoded().toArray()).isEqualTo(input);
        Map<String, Object> headers = properties.headers().toMap();
        if (namesAreText(properties.headers())) { // a map cannot hold a name that is not UTF-8
            byte[] table = FieldTable.encode(headers);
            assertThat(FieldTable.encode(new FieldTable().wrap(Slice.of(table)).toMap()))
                    .isEqualTo(table);
        }
        checkAgainstRabbitMq(properties, input);
        checkAsStompHeaders(input);
        Slice empty = new Slice();
        JsonLinesFuzzTest.checkRoundTrip(
                new EventLine("/", "", OptionalLong.empty(), false, empty, Slice.of(input), empty));
        return true;
    }

    private static boolean namesAreText(Iterable<Field> fields) {
        for (Field field : fields) {
            if (!field.name().contentEquals(field.name().toString())
                    || (field.type() == FieldType.TABLE && !namesAreText(field.asTable()))
                    || (field.type() == FieldType.ARRAY && !namesAreText(field.asArray()))) {
                return false;
            }
        }
        return true;
    }

    private static void checkAgainstRabbitMq(EventProperties ours, byte[] encoded) throws IOException {
        int weightAndSize = Short.BYTES + Long.BYTES;
        byte[] header = ByteBuffer.allocate(weightAndSize + encoded.length)
                .put(weightAndSize, encoded)
                .array();
        AMQP.BasicProperties theirs;
        try {
            theirs = new AMQP.BasicProperties(new DataInputStream(new ByteArrayInputStream(header)));
        } catch (MalformedFrameException e) {
            assertThat(e).hasMessage("Unrecognised type in table");
            assertThat(encoded)
                    .as("py-amqp's tag for a long, which this client lacks")
                    .contains('L');
            return;
        }
        checkSameText(ours.contentType(), theirs.getContentType());
        checkSameText(ours.clusterId(), theirs.getClusterId());
        assertThat(ours.priority()).isEqualTo(Objects.requireNonNullElse(theirs.getPriority(), 0));
        Set<String> names = ours.headers().toMap().keySet();
        if (names.stream().noneMatch(PropertiesFuzzTest::isCutByTheClient)) {
            assertThat(names)
                    .isEqualTo(Objects.requireNonNullElse(theirs.getHeaders(), Map.of())
                            .keySet());
        }
    }

    /** The client cuts a text that has grown past 255 bytes by the marks that stand in for bad UTF-8. */
    private static boolean isCutByTheClient(String text) {
        return text.getBytes(UTF_8).length > 255;
    }

    private static void checkSameText(Slice ours, String theirs) {
        String text = Objects.toString(ours, null);
        if (text != null && isCutByTheClient(text)) {
            assertThat(text).startsWith(theirs);
        } else {
            assertThat(text).isEqualTo(theirs);
        }
    }

    /** No name or value may end the frame, or pass for one of the server's own headers. */
    private static void checkAsStompHeaders(byte[] encoded) {
        StompEncoder encoder = new StompEncoder().begin(StompCommand.MESSAGE);
        new HeaderWriter().write(Slice.of(encoded), encoder);
        ByteBuf wire = Unpooled.buffer();
        encoder.header(StompHeader.DESTINATION, "d").end(wire, Slice.of("b"));
        StompDecoder decoder = new StompDecoder(UNLIMITED);
        assertThat(decoder.decode(wire)).isTrue();
        assertThat(decoder.frame().text(StompHeader.DESTINATION)).isEqualTo("d");
        assertThat(decoder.frame().body()).containsExactly('b');
        assertThat(wire.readableBytes()).isZero();
    }
}
