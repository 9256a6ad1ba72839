package io.turnout.bus.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.FieldTable;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** What the rmq plugin owes beyond the others, since its properties keep AMQP's encoding. */
abstract class AmqpContract extends BrokerContract.OverSockets {
    @Test
    void stringHeadersKeepTheirBytes() throws Exception {
        byte[] notText = {'a', (byte) 0xFF, (byte) 0xC0};
        Received<Message> received = new Received<>();
        BrokerConnection bus = connect();
        bus.subscribe(Source.topic(name), received::add);

        bus.send(Message.of(Destination.topic(name), "")
                .with(p -> p.header(Slice.of("raw"), Slice.of(notText))
                        .header("text", "Þórður 温度 \uFFFD")
                        .header("plain", "温度")
                        .header("count", 7L)));

        FieldTable headers = received.next().properties().headers();
        assertThat(headers.get("raw").asSlice().toArray()).isEqualTo(notText);
        assertThat(headers.toMap())
                .containsEntry("text", "Þórður 温度 \uFFFD")
                .containsEntry("plain", "温度")
                .containsEntry("count", 7L);
    }

    @Test
    void theSpecificationsTagForALongIsSentAsItIs() {
        byte[] oneHeader = HexFormat.of().parseHex("2000" + "0000000b" + "016e" + "4c" + "0000000100000000");

        assertThat(connect().sendConfirmed(new Message(Destination.topic(name), oneHeader, new byte[0])))
                .succeedsWithin(Received.PATIENCE);
    }

    @Test
    void malformedPropertiesAreRefusedAndTheConnectionGoesOn() {
        byte[] cutShort = HexFormat.of().parseHex("2000" + "0000000b" + "016e");
        BrokerConnection bus = connect();

        assertThatThrownBy(() -> bus.send(new Message(Destination.topic(name), cutShort, new byte[0])))
                .hasMessageContaining("properties are malformed");
        assertThat(bus.sendConfirmed(Message.of(Destination.topic(name), ""))).succeedsWithin(Received.PATIENCE);
    }
}
