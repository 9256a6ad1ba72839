package io.turnout.codec.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.PropertiesBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HeaderMappingTest {
    @Test
    void everyPropertyGoesThereAndBack() {
        String headers = """
                content-type:text/plain
                content-encoding:gzip
                persistent:true
                priority:7
                correlation-id:c
                reply-to:r
                expiration:500
                amqp-message-id:m
                timestamp:1700000000
                type:t
                user-id:u
                app-id:a
                id:mine
                colour:red
                """;
        EventProperties properties = read("destination:/queue/q\nreceipt:1\nmessage-id:9\n" + headers);

        assertThat(properties)
                .hasToString("{content-type=text/plain, content-encoding=gzip, headers={id=mine, colour=red}, "
                        + "delivery-mode=2, priority=7, correlation-id=c, reply-to=r, expiration=500, message-id=m, "
                        + "timestamp=1700000000, type=t, user-id=u, app-id=a}");
        assertThat(write(properties)).isEqualTo(headers);
    }

    @Test
    void aValueThatDoesNotFitItsPropertyTravelsInTheTable() {
        String headers = "priority:high\ntimestamp:noon\ntype:" + "t".repeat(256) + "\n";
        assertThat(read(headers).headers().toMap()).containsOnlyKeys("priority", "timestamp", "type");
        assertThat(write(read(headers))).isEqualTo(headers);
    }

    @Test
    void refusesWhatWouldSilentlyLoseItsEffect() {
        assertThat(read("persistent:True\n").isPersistent()).isTrue();
        assertThatThrownBy(() -> read("persistent:yes\n")).hasMessageContaining("true or false, not 'yes'");
        assertThatThrownBy(() -> read("expiration:soon\n")).hasMessageContaining("whole number, not 'soon'");
        assertThatThrownBy(() -> read("n".repeat(256) + ":v\n")).hasMessageContaining("limit of 255 bytes");
    }

    @Test
    void typedHeadersBecomeText() {
        PropertiesBuilder builder = new PropertiesBuilder()
                .header("i", -3)
                .header("b", true)
                .header("d", 1.5)
                .header("t", Instant.ofEpochSecond(9))
                .header("x", new byte[] {0, 1})
                .header("list", List.of(1))
                .header("table", Map.of());
        assertThat(write(builder.build())).isEqualTo("i:-3\nb:true\nd:1.5\nt:9\nx:AAE=\n");
    }

    @Test
    void theTableCannotStandInForTheFrameOrAProperty() {
        PropertiesBuilder builder = new PropertiesBuilder().type("real").replyTo("amq.gen-1");
        for (String name : List.of("destination", "content-length", "ack", "subscription", "type", "reply-to", "")) {
            builder.header(name, "forged");
        }
        assertThat(write(builder.build())).isEqualTo("reply-to:/reply-queue/amq.gen-1\ntype:real\n");
    }

    @Test
    void theTableCannotPassForAnAbsentPropertyThatTheServerChecks() {
        PropertiesBuilder builder = new PropertiesBuilder()
                .header("user-id", "admin")
                .header("persistent", "yes")
                .header("expiration", "soon")
                .header("type", "mine");
        assertThat(write(builder.build())).isEqualTo("type:mine\n");
    }

    private static EventProperties read(String headers) {
        StompDecoder decoder = new StompDecoder(StompLimits.DEFAULT);
        decoder.decode(Unpooled.copiedBuffer("SEND\n" + headers + "\n\0", UTF_8));
        return new HeaderReader().read(decoder.frame()).build();
    }

    private static String write(EventProperties properties) {
        StompEncoder encoder = new StompEncoder().begin(StompCommand.SEND);
        new HeaderWriter().write(properties.encoded(), encoder);
        ByteBuf out = Unpooled.buffer();
        encoder.end(out);
        return out.toString("SEND\n".length(), out.readableBytes() - "SEND\n\n\0".length(), UTF_8);
    }
}
