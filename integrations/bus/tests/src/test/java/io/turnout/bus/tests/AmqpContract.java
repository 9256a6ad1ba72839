package io.turnout.bus.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.impl.ContentHeaderPropertyWriter;
import io.turnout.bus.BrokerConnection;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.FieldTable;
import java.io.IOException;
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
    void propertiesThatTheClientLibraryCannotReadArriveWhole() throws Exception {
        byte[] sent = longsAndBinaryId('L');
        Received<Message> received = new Received<>();
        connect().subscribe(Source.topic(name), received::add);

        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(address);
        Channel outsider = closing.add(factory.newConnection()).createChannel();
        outsider.basicPublish(Destination.TOPICS, name, verbatim(sent), new byte[0]);

        assertThat(received.next().encodedProperties()).isEqualTo(sent);
    }

    @Test
    void longsLeaveWithTheTagThatEveryClientReads() throws Exception {
        Message message = new Message(Destination.topic(name), longsAndBinaryId('L'), new byte[0]);
        Received<Message> received = new Received<>();
        BrokerConnection bus = connect();
        bus.subscribe(Source.topic(name), received::add);

        bus.send(message);

        assertThat(received.next().encodedProperties()).isEqualTo(longsAndBinaryId('l'));
        assertThat(message.encodedProperties()).isEqualTo(longsAndBinaryId('L'));
    }

    @Test
    void malformedPropertiesAreRefusedAndTheConnectionGoesOn() {
        byte[] cutShort = HexFormat.of().parseHex("2000" + "0000000b" + "016e");
        BrokerConnection bus = connect();

        assertThatThrownBy(() -> bus.send(new Message(Destination.topic(name), cutShort, new byte[0])))
                .hasMessageContaining("properties are malformed");
        assertThat(bus.sendConfirmed(Message.of(Destination.topic(name), ""))).succeedsWithin(Received.PATIENCE);
    }

    @Test
    void aMessageToADeletedQueueIsNotConfirmedAndTheNextCreatesItAgain() throws Exception {
        BrokerConnection bus = connect();
        assertThat(bus.sendConfirmed(Message.of(Destination.queue(name), "first")))
                .succeedsWithin(Received.PATIENCE);
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(address);
        closing.add(factory.newConnection()).createChannel().queueDelete(name);

        assertThat(bus.sendConfirmed(Message.of(Destination.queue(name), "lost")))
                .failsWithin(Received.PATIENCE)
                .withThrowableThat()
                .withMessageContaining("was deleted");
        bus.send(Message.of(Destination.queue(name), "again"));

        Received<Message> received = new Received<>();
        bus.subscribe(Source.queue(name), received::add);
        assertThat(received.next().text()).isEqualTo("again");
    }

    /** Returns the headers {@code a=[2^32]}, {@code n=2^32} and {@code t={n=2^32}}, and the correlation id FF C0. */
    private static byte[] longsAndBinaryId(char tag) {
        String number = "%02x0000000100000000".formatted((int) tag);
        String table = "0161 41 00000009 N 016e N 0174 46 0000000b 016e N".replace("N", number);
        return HexFormat.of().parseHex(("2400 0000002d" + table + "02 ffc0").replace(" ", ""));
    }

    private static BasicProperties verbatim(byte[] encoded) {
        return new BasicProperties() {
            @Override
            public void writePropertiesTo(ContentHeaderPropertyWriter writer) throws IOException {
                for (byte octet : encoded) {
                    writer.writeOctet(octet);
                }
            }
        };
    }
}
