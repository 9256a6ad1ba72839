package io.turnout.transport.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.AMQImpl;
import com.rabbitmq.client.impl.LongStringHelper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Refusals that are Turnout's own, or that RabbitMQ makes by dropping the socket without a word. */
class LimitsTest {
    private static final int MAX_BODY_BYTES = 16 << 20;
    private static final AMQImpl.Basic.Publish PUBLISH = new AMQImpl.Basic.Publish(0, "", "key", false, false);

    @AutoClose
    private final TestServer server = new TestServer();

    @AutoClose
    private RawClient client;

    @BeforeEach
    void connect() throws IOException {
        client = new RawClient(server.port());
    }

    @ParameterizedTest
    @CsvSource({"2048, 4096, channel_max", "1, 4095, frame_max", "1, 131073, frame_max"})
    void limitsOutsideTheOfferAreRefused(int channels, int frameBytes, String cause) throws IOException {
        client.logIn().send(0, new AMQImpl.Connection.TuneOk(channels, frameBytes, 0));

        assertClosed(530, cause);
    }

    @ParameterizedTest
    @CsvSource({
        "GSSAPI, '', 503, GSSAPI",
        "EXTERNAL, '', 403, client certificate",
        "PLAIN, guest, 502, PLAIN",
        "PLAIN, admin|guest|guest, 403, act as another",
        "AMQPLAIN, '', 502, LOGIN",
        "AMQPLAIN, guest, 502, field table"
    })
    void aMalformedLoginIsRefused(String mechanism, String response, int code, String cause) throws IOException {
        client.hex(RawClient.PROTOCOL_HEADER).expect(AMQP.Connection.Start.class);
        var bytes = LongStringHelper.asLongString(response.replace('|', '\0'));
        client.send(0, new AMQImpl.Connection.StartOk(Map.of(), mechanism, bytes, "en_US"));

        assertClosed(code, cause);
    }

    @Test
    void theLoginCannotBeSkipped() throws IOException {
        client.hex(RawClient.PROTOCOL_HEADER).expect(AMQP.Connection.Start.class);
        client.send(0, new AMQImpl.Connection.Open("/", "", false));

        assertClosed(503, "expected connection.start-ok");
    }

    @Test
    void noChannelOpensBeforeTheConnection() throws IOException {
        client.logIn().send(1, new AMQImpl.Channel.Open(""));

        assertClosed(504, "not open yet");
    }

    @Test
    void anArgumentsNameMustBeUtf8() throws IOException {
        client.open(131_072, 0).hex("01 0001 0000000f 0032000a 0000 00 00 00000003 01ff56 ce");

        assertClosed(501, "is not UTF-8");
    }

    @Test
    void aNameInATableInAnArrayMustBeUtf8Too() throws IOException {
        client.open(131_072, 0)
                .hex("01 0001 0000001b 0032000a 0000 00 00 0000000f 0161 41 00000008 46 00000003 01ff56 ce");

        assertClosed(501, "is not UTF-8");
    }

    @Test
    void aNameMayHoldTheReplacementCharacter() throws IOException {
        client.open(131_072, 0).hex("01 0001 00000011 0032000a 0000 00 00 00000005 03efbfbd56 ce");

        assertThat(client.expect(AMQP.Queue.DeclareOk.class).getQueue()).isNotEmpty();
    }

    @Test
    void theLargestBodyPassesAndALargerOneIsRefusedAtItsHeader() throws IOException {
        client.open(131_072, 0).send(1, new AMQImpl.Confirm.Select(true));
        client.send(1, PUBLISH).content(1, Contract.properties().build(), new byte[MAX_BODY_BYTES]);
        client.expect(AMQP.Basic.Ack.class);

        client.send(1, PUBLISH).send(Contract.properties().build().toFrame(1, MAX_BODY_BYTES + 1));

        AMQP.Channel.Close close = client.expect(AMQP.Channel.Close.class);
        assertThat(close.getReplyCode()).isEqualTo(406);
        assertThat(close.getReplyText()).contains("limit of " + MAX_BODY_BYTES);
    }

    @Test
    void unfinishedBodiesCannotFillMemory() throws IOException {
        client.open(131_072, 0);
        for (int channel = 2; channel <= 6; channel++) {
            client.send(channel, new AMQImpl.Channel.Open("")).expect(AMQP.Channel.OpenOk.class);
            client.send(channel, PUBLISH).send(Contract.properties().build().toFrame(channel, MAX_BODY_BYTES));
            for (int part = 0; part < 120; part++) {
                client.frame(AMQP.FRAME_BODY, channel, new byte[131_000]);
            }
        }

        assertClosed(506, "unfinished messages");
    }

    @Test
    void theUnfinishedBodiesOfAllConnectionsShareALimitThatSparesOneWhoKeepsSending() throws IOException {
        List<RawClient> stalled = new ArrayList<>();
        try (TestServer small = new TestServer(0, (engine, builder) -> builder.memoryLimitBytes(1 << 20));
                RawClient lively = new RawClient(small.port()).open(131_072, 0)) {
            // Three fit, and the last is let through alone. Those that stall are dropped until the rest fit.
            for (int parts : new int[] {105, 125, 105, 105}) {
                RawClient other = new RawClient(small.port()).open(131_072, 0);
                stalled.add(other);
                other.send(1, PUBLISH).send(Contract.properties().build().toFrame(1, MAX_BODY_BYTES));
                for (int part = 0; part < parts; part++) {
                    other.frame(AMQP.FRAME_BODY, 1, new byte[131_000]);
                }
                other.send(2, new AMQImpl.Channel.Open("")).expect(AMQP.Channel.OpenOk.class);
            }
            lively.send(1, new AMQImpl.Confirm.Select(true)).send(1, PUBLISH);
            lively.content(1, Contract.properties().build(), new byte[MAX_BODY_BYTES])
                    .expect(AMQP.Basic.Ack.class);

            assertThat(stalled.stream().filter(LimitsTest::isDropped)).hasSizeBetween(1, 2);
        } finally {
            for (RawClient other : stalled) {
                other.close();
            }
        }
    }

    private static boolean isDropped(RawClient stalled) {
        try {
            stalled.send(3, new AMQImpl.Channel.Open("")).expect(AMQP.Channel.OpenOk.class);
            return false;
        } catch (IOException | AssertionError closed) {
            return true;
        }
    }

    @Test
    void unfinishedMessagesCountTheirProperties() throws IOException {
        client.logIn().send(0, new AMQImpl.Connection.TuneOk(0, 0, 0));
        client.send(0, new AMQImpl.Connection.Open("/", "", false)).expect(AMQP.Connection.OpenOk.class);
        var large =
                Contract.properties().headers(Map.of("h", new byte[130_000])).build();
        for (int channel = 1; channel <= 517; channel++) {
            client.send(channel, new AMQImpl.Channel.Open("")).expect(AMQP.Channel.OpenOk.class);
            client.send(channel, PUBLISH).send(large.toFrame(channel, 1));
        }

        assertClosed(506, "unfinished messages");
    }

    @Test
    void getsWaitWhileTheirRepliesAreUnread() throws IOException {
        int count = 40;
        client.open(131_072, 0).send(1, new AMQImpl.Queue.Declare(0, "key", false, false, false, false, true, null));
        for (int i = 0; i < count; i++) {
            client.send(1, PUBLISH)
                    .content(1, Contract.properties().messageId("" + i).build(), new byte[1 << 20]);
        }
        var check = new AMQImpl.Queue.Declare(0, "key", true, false, false, false, false, null);
        client.send(1, check).expect(AMQP.Queue.DeclareOk.class);
        for (int i = 0; i <= count; i++) {
            client.send(1, new AMQImpl.Basic.Get(0, "key", true));
        }
        assertThat(client.read().properties().getMessageId()).isEqualTo("0");

        try (RawClient other = new RawClient(server.port()).open(4096, 0)) {
            assertThat(other.send(1, check).expect(AMQP.Queue.DeclareOk.class).getMessageCount())
                    .isPositive();
        }
        for (int i = 1; i < count; i++) {
            assertThat(client.read().properties().getMessageId()).isEqualTo("" + i);
        }
        client.expect(AMQP.Basic.GetEmpty.class);
    }

    @Test
    void aBodyLongerThanAnnouncedIsRefused() throws IOException {
        client.open(4096, 0).send(1, PUBLISH).send(Contract.properties().build().toFrame(1, 1));
        client.frame(AMQP.FRAME_BODY, 1, new byte[2]);

        assertClosed(501, "longer than the 1 bytes");
    }

    @Test
    void headersNestedTooDeepAreRefused() throws IOException {
        Object nested = 0;
        for (int depth = 0; depth < 64; depth++) {
            nested = List.of(nested);
        }
        client.open(4096, 0)
                .send(1, PUBLISH)
                .content(1, Contract.properties().headers(Map.of("h", nested)).build(), new byte[0]);

        assertClosed(501, "more than 64 deep");
    }

    private void assertClosed(int code, String cause) throws IOException {
        AMQP.Connection.Close close = client.expect(AMQP.Connection.Close.class);
        assertThat(close.getReplyCode()).isEqualTo(code);
        assertThat(close.getReplyText()).contains(cause);
        assertThat(client.send(0, new AMQImpl.Connection.CloseOk()).readToEnd()).isEmpty();
    }
}
