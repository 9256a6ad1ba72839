package io.turnout.transport.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.impl.AMQImpl;
import java.io.IOException;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FramingTest extends Contract {
    private static final String PUBLISH = "01 0001 00000009 003c0028 0000 00 00 00 ce ";
    private static final String HEADER_OF_ONE_BYTE = "02 0001 0000000e 003c0000 0000000000000001 0000 ce ";

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a bad frame end, 501, 08 0000 00000000 00",
        "an unknown frame type, 501, 09 0001 00000000 ce",
        "arguments cut short, 501, 01 0001 00000007 003c0028 0000 09 ce",
        "bytes after the arguments, 501, 01 0001 00000005 005a000a 00 ce",
        "a name that is not UTF-8, 501, 01 0001 00000009 003c0046 0000 01ff 00 ce",
        "a heartbeat on channel 1, 505, 08 0001 00000000 ce",
        "a header without a method, 505, " + HEADER_OF_ONE_BYTE,
        "a body without a method, 505, 03 0001 00000001 00 ce",
        "a body without a header, 505, " + PUBLISH + "03 0001 00000001 00 ce",
        "a method in place of a header, 505, " + PUBLISH + PUBLISH,
        "a method in place of a body, 505, " + PUBLISH + HEADER_OF_ONE_BYTE + "01 0001 00000004 005a000a ce",
        "a header of another class, 505, " + PUBLISH + "02 0001 0000000e 00320000 0000000000000000 0000 ce",
        "content on channel 0, 505, 03 0000 00000001 00 ce",
        "a method on a channel that is not open, 504, 01 0002 00000004 005a000a ce",
        "a channel's method on channel 0, 504, 01 0000 00000004 005a000a ce",
        "a channel opened twice, 504, 01 0001 00000005 0014000a 00 ce",
        "a method that only servers send, 503, 01 0001 00000004 003c000b ce",
        "a connection's method on channel 1, 503, 01 0001 00000004 000a0033 ce",
        "immediate, 540, 01 0001 00000009 003c0028 0000 00 00 02 ce" + HEADER_OF_ONE_BYTE + "03 0001 00000001 00 ce",
        "a prefetch size, 540, 01 0001 0000000b 003c000a 00000001 0000 00 ce",
        "recover without requeue, 540, 01 0001 00000005 003c006e 00 ce",
        "stopping the flow, 540, 01 0001 00000005 00140014 00 ce"
    })
    void aBrokenProtocolClosesThatConnectionAloneAndRequeues(String fault, int code, String bytes) throws Exception {
        String queue = queue();
        RawClient client = holdingAMessageOf(queue);

        assertThat(client.hex(bytes).expect(AMQP.Connection.Close.class).getReplyCode())
                .isEqualTo(code);

        client.close();
        assertThat(next(consume(channel, queue, true)).getEnvelope().isRedeliver())
                .isTrue();
    }

    @Test
    void aContentHeaderOverTheFrameSizeIsRefused() throws Exception {
        RawClient client = raw().hex(PUBLISH)
                .content(1, properties().headers(Map.of("h", "x".repeat(5000))).build(), new byte[0]);

        assertThat(client.expect(AMQP.Connection.Close.class).getReplyCode()).isEqualTo(501);
        assertThat(drain(queue())).isEmpty();
    }

    @Test
    void noMoreChannelsOpenThanWereAgreed() throws Exception {
        RawClient client = raw();
        for (int count = 1; count < RawClient.MAX_CHANNEL; count++) {
            client.send(65_536 - count, new AMQImpl.Channel.Open("")).expect(AMQP.Channel.OpenOk.class);
        }

        client.send(2, new AMQImpl.Channel.Open(""));

        assertThat(client.expect(AMQP.Connection.Close.class).getReplyCode()).isEqualTo(530);
    }

    @Test
    void anotherProtocolIsToldWhichOneIsSpoken() throws Exception {
        RawClient client =
                closedAfterTest(new RawClient(port)).hex(HexFormat.of().formatHex("GET / HT".getBytes(UTF_8)));

        assertThat(client.readToEnd()).containsExactly('A', 'M', 'Q', 'P', 0, 0, 9, 1);
    }

    @Test
    void anEmptyBodyHasNoBodyFrame() throws Exception {
        String queue = queue();
        send(queue, "", "after");

        assertThat(drain(queue)).containsExactly("", "after");
    }

    @Test
    void aLongBodyIsFramedWithinEachConsumersLimit() throws Exception {
        byte[] body = new byte[1_000_000];
        new Random(1).nextBytes(body);
        String key = uniqueName();
        String small = queue();
        String large = queue();
        channel.queueBind(small, "amq.direct", key);
        channel.queueBind(large, "amq.direct", key);
        RawClient client = raw().send(1, new AMQImpl.Basic.Consume(0, small, "c", false, true, false, true, null));

        channel.basicPublish("amq.direct", key, null, body);

        assertThat(client.read().body()).isEqualTo(body);
        assertThat(next(consume(channel, large, true)).getBody()).isEqualTo(body);
    }

    @Test
    void framesOfSeveralChannelsMayInterleave() throws Exception {
        String queue = queue();
        RawClient client = raw();
        client.send(2, new AMQImpl.Channel.Open("")).expect(AMQP.Channel.OpenOk.class);
        for (int number = 1; number <= 2; number++) {
            client.send(number, new AMQImpl.Basic.Publish(0, "", queue, false, false));
            client.send(properties().type("t" + number).build().toFrame(number, 2));
            client.frame(AMQP.FRAME_BODY, number, new byte[] {(byte) number});
        }
        for (int number = 2; number >= 1; number--) {
            client.hex("08 0000 00000000 ce").frame(AMQP.FRAME_BODY, number, new byte[] {9});
            RawClient.Incoming got =
                    client.send(number, new AMQImpl.Basic.Get(0, queue, true)).read();

            assertThat(got.properties().getType()).isEqualTo("t" + number);
            assertThat(got.body()).containsExactly(number, 9);
        }
    }

    @Test
    void everyFieldTypeSurvivesByteForByte() throws Exception {
        String fields = "016142ff" + "016275fffe" + "016369fffffffd" + "016473fffe" + "01656cfffffffffffffffc"
                + "0166780000000200ff" + "01677401" + "016862ff" + "016949fffffffd" + "016a663fc00000"
                + "016b643ff8000000000000" + "016c44020000013a" + "016d540000000000000009" + "016e5300000001ff"
                + "016f56" + "0170410000000b" + "4201" + "4600000004" + "01714202";
        byte[] header = HexFormat.of()
                .parseHex("003c0000" + "0000000000000000" + "2000" + "%08x".formatted(fields.length() / 2) + fields);
        String queue = queue();
        RawClient client = raw().send(1, new AMQImpl.Basic.Publish(0, "", queue, false, false))
                .frame(AMQP.FRAME_HEADER, 1, header)
                .send(1, new AMQImpl.Basic.Get(0, queue, true));

        assertThat(client.readFrame().getType()).isEqualTo(AMQP.FRAME_METHOD);
        assertThat(client.readFrame().getPayload()).isEqualTo(header);
    }

    @Test
    void allFourteenPropertiesSurvive() throws Exception {
        AMQP.BasicProperties sent = new AMQP.BasicProperties(
                "a/b",
                "gzip",
                Map.of("n", 1),
                2,
                9,
                "c",
                "r",
                "600000",
                "m",
                Date.from(Instant.ofEpochSecond(7)),
                "t",
                "guest",
                "app",
                "cl");
        String queue = queue();

        channel.basicPublish("", queue, sent, new byte[1]);

        GetResponse got = channel.basicGet(queue, true);
        assertThat(got.getProps()).isEqualTo(sent);
    }

    @Test
    void theServerBeatsAndDropsASilentClient() throws Exception {
        RawClient client = closedAfterTest(new RawClient(port)).open(4096, 1);

        assertThat(client.readFrame().getType()).isEqualTo(AMQP.FRAME_HEARTBEAT);
        assertThat(HexFormat.of().formatHex(client.readToEnd())).matches("(08000000000000ce)*");
    }

    @Test
    void aChannelThatFailedIgnoresFramesUntilCloseOkAndCanThenBeReopened() throws Exception {
        RawClient client = raw().send(1, new AMQImpl.Basic.Get(0, "missing", true));
        AMQP.Channel.Close close = client.expect(AMQP.Channel.Close.class);
        assertThat(close.getReplyCode()).isEqualTo(404);
        assertThat(close.getClassId()).isEqualTo(60);
        assertThat(close.getMethodId()).isEqualTo(70);

        client.send(1, new AMQImpl.Tx.Select())
                .hex(PUBLISH + HEADER_OF_ONE_BYTE + "03 0001 00000001 00 ce")
                .send(1, new AMQImpl.Channel.CloseOk())
                .send(1, new AMQImpl.Channel.Open(""))
                .expect(AMQP.Channel.OpenOk.class);
    }

    @Test
    void bothSidesMayCloseAChannelAtOnce() throws Exception {
        RawClient client = raw();
        client.send(1, new AMQImpl.Basic.Get(0, "missing", true)).expect(AMQP.Channel.Close.class);

        client.send(1, new AMQImpl.Channel.Close(200, "", 0, 0)).expect(AMQP.Channel.CloseOk.class);
        client.send(1, new AMQImpl.Channel.CloseOk())
                .send(1, new AMQImpl.Channel.Open(""))
                .expect(AMQP.Channel.OpenOk.class);
    }

    @Test
    void noWaitMethodsGetNoAnswer() throws Exception {
        String name = uniqueName();
        RawClient client = raw().send(
                        1, new AMQImpl.Exchange.Declare(0, name, "topic", false, false, false, false, true, null))
                .send(1, new AMQImpl.Queue.Declare(0, name, false, false, false, false, true, null))
                .send(1, new AMQImpl.Queue.Bind(0, name, name, "k", true, null))
                .send(1, new AMQImpl.Exchange.Bind(0, name, "amq.topic", "k", true, null))
                .send(1, new AMQImpl.Exchange.Unbind(0, name, "amq.topic", "k", true, null))
                .send(1, new AMQImpl.Basic.Consume(0, name, "c", false, false, false, true, null))
                .send(1, new AMQImpl.Basic.Cancel("c", true))
                .send(1, new AMQImpl.Basic.RecoverAsync(true))
                .send(1, new AMQImpl.Confirm.Select(true))
                .send(1, new AMQImpl.Queue.Purge(0, name, true))
                .send(1, new AMQImpl.Queue.Delete(0, name, false, false, true))
                .send(1, new AMQImpl.Exchange.Delete(0, name, false, true));

        assertThat(client.send(1, new AMQImpl.Channel.Flow(true))
                        .expect(AMQP.Channel.FlowOk.class)
                        .getActive())
                .isTrue();
    }

    private RawClient holdingAMessageOf(String queue) throws IOException {
        RawClient client = raw().send(1, new AMQImpl.Basic.Consume(0, queue, "c", false, false, false, true, null));
        send(queue, "held");
        client.expect(AMQP.Basic.Deliver.class);
        return client;
    }
}
