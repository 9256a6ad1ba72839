package io.turnout.transport.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.transport.stomp.Peer.Frame;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FramingTest extends ServerFixture {
    @Test
    void headersAreEscapedForEachSubscribersVersion() {
        Peer v10 = client("host:/").subscribe("1", "/topic/t");
        Peer v11 = client("accept-version:1.1").subscribe("1", "/topic/t");
        Peer v12 = client().subscribe("1", "/topic/t");
        v12.send("/topic/t", "", "k:a\\cb\\nc\\rd\\\\e", "k:repeated");

        assertThat(v12.message().header("k")).isEqualTo("a:b\nc\rd\\e");
        assertThat(v11.message().header("k")).isEqualTo("a:b\nc\rd\\e");
        assertThat(v10.message().header("k")).isEqualTo("a:b\\nc\rd\\e");
    }

    @Test
    void aClientThatClosesItsOutputStillGetsItsReceipts() throws IOException {
        for (int i = 0; i < 20; i++) {
            Peer peer = dial().raw("CONNECT\naccept-version:1.2\n\n\0SEND\ndestination:q\nreceipt:r\n\nb\0");
            peer.socket.shutdownOutput();

            assertThat(new String(peer.socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .startsWith("CONNECTED")
                    .endsWith("RECEIPT\nreceipt-id:r\n\n\0");
        }
    }

    @Test
    void aClientThatClosesItsOutputIsToldOfARefusedLoginEvenOnceThoseAreSlowed() throws IOException {
        for (int i = 0; i < 5; i++) {
            Peer peer = dial().raw("CONNECT\nlogin:guest\npasscode:wrong\n\n\0");
            peer.socket.shutdownOutput();

            assertThat(peer.error().header("message")).contains("login");
        }
    }

    @Test
    void aSenderCannotSetTheHeadersOfTheDelivery() {
        Frame message = client().subscribe("s", "/topic/t")
                .send("/topic/t", "", "subscription:x", "ack:x", "message-id:x", "redelivered:x", "id:mine")
                .message();
        assertThat(message.headers())
                .doesNotContainValue("x")
                .containsEntry("id", "mine")
                .doesNotContainKey("receipt");
    }

    @Test
    void aUserIdCannotEscapeItsCheckByBeingLong() {
        assertThat(client().frame("SEND", "destination:q", "user-id:admin" + " ".repeat(256))
                        .error()
                        .body())
                .contains("'user-id' is too long");
    }

    @Test
    void anExpiryFarAheadMeansNever() {
        for (String expires : List.of("32503680000000", Long.toString(Long.MAX_VALUE))) {
            Frame message = client().subscribe("1", "/topic/t")
                    .send("/topic/t", "", "expires:" + expires)
                    .message();
            assertThat(message.headers()).containsEntry("expires", expires).doesNotContainKey("expiration");
        }
    }

    @Test
    void crlfFramesSurviveBeingSentAByteAtATime() {
        Peer peer = client().subscribe("1", "/topic/t");
        "SEND\r\ndestination:/topic/t\r\nk:a\\cb\r\n\r\nbody\0".chars().forEach(c -> peer.raw(Character.toString(c)));
        Frame message = peer.message();
        assertThat(message.header("k")).isEqualTo("a:b");
        assertThat(message.body()).isEqualTo("body");
    }

    @Test
    void contentLengthCarriesNul() {
        Peer peer = client().subscribe("1", "/topic/t");
        peer.raw("SEND\ndestination:/topic/t\ncontent-length:3\n\na\0b\0SEND\ndestination:/topic/t\n\nÞórður\0");
        assertThat(peer.message().body()).isEqualTo("a\0b");
        assertThat(peer.message().header("content-length")).isEqualTo("9");
    }

    @Test
    void carriesABodyOfExactlyTheLimit() {
        String body = "x".repeat(16 << 20);
        assertThat(client().subscribe("1", "/topic/t")
                        .send("/topic/t", body)
                        .message()
                        .body()
                        .equals(body))
                .isTrue();
    }

    @Test
    void endlessHeadersAreRefusedAtTheLimit() {
        assertThat(client().raw("SEND\n" + "k:v\n".repeat(257)).error().body()).contains("limit of 256 headers");
        assertThat(client().raw("SEND\nk:" + "v".repeat(65_529)).error().body()).contains("limit of 65536 bytes");
    }

    @Test
    void earlierReceiptsComeBeforeTheError() {
        Peer peer = client().raw("SEND\ndestination:/queue/q\nreceipt:good\n\n\0SEND\nreceipt:bad\n\n\0");
        assertThat(peer.read().headers()).isEqualTo(Map.of("receipt-id", "good"));
        assertThat(peer.error().header("receipt-id")).isEqualTo("bad");
    }

    @Test
    void receiptsKeepTheOrderOfTheirFrames() {
        StringBuilder frames = new StringBuilder();
        for (int i = 0; i < 3000; i++) {
            frames.append(
                    i % 7 == 0
                            ? "SUBSCRIBE\nid:" + i + "\ndestination:/topic/a"
                            : "SEND\ndestination:/topic/b,/queue/c");
            frames.append("\nreceipt:").append(i).append("\n\n\0");
        }
        Peer peer = client().raw(frames.toString());
        IntStream.range(0, 3000)
                .forEach(i -> assertThat(peer.read().header("receipt-id")).isEqualTo("" + i));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            HELLO                                               | unknown command 'HELLO'
            CONNECT                                             | already connected
            MESSAGE                                             | only a server sends
            SEND                                                | SEND needs the header 'destination'
            SEND destination:                                   | has no name
            SEND destination:/topic/                            | has no name
            SEND destination:/exchange//k                       | has no name
            SEND destination:/topics/a                          | starts with none of
            SEND destination:/exchange/absent/k                 | NOT_FOUND
            SEND destination:/amq/queue/absent                  | NOT_FOUND
            SEND destination:q k:\\t                            | backslash
            SEND destination:q content-length:16777217          | limit of 16777216 bytes
            SEND destination:q expires:soon                     | whole number
            SEND destination:q user-id:somebody                 | PRECONDITION_FAILED
            SEND destination:q x-max-length:few                 | whole number
            SEND destination:q AMQ_SCHEDULED_DELAY:5            | this server lacks
            SEND destination:q AMQ_SCHEDULED_REPEAT:5           | this server lacks
            SEND destination:/queue/a\\nb                       | holds a line end
            SEND destination:/amq/queue/a\\r                    | holds a line end
            SUBSCRIBE id:1 destination:/queue/a\\nb             | holds a line end
            SUBSCRIBE id:1 destination:q?consumer.priority=1    | only as headers
            SEND destination:q transaction:t                    | no transaction 't'
            SUBSCRIBE id:1                                      | needs the header 'destination'
            SUBSCRIBE id:1 destination:q ack:never              | ack must be
            SUBSCRIBE id:1 destination:q prefetch-count:-1      | must not be negative
            SUBSCRIBE id:1 destination:q browser:true           | this server lacks
            SUBSCRIBE id:1 destination:q selector:a=            | selector is not valid
            SUBSCRIBE id:1 destination:/exchange/absent         | NOT_FOUND
            SUBSCRIBE id:1 destination:/reply-queue/amq.gen-1   | only its owner
            SUBSCRIBE id:1 destination:/topic/t activemq.subscriptionName:n | client-id
            SUBSCRIBE destination:/topic/t durable:true auto-delete:false   | needs the header 'id'
            UNSUBSCRIBE id:1                                    | no subscription with the id '1'
            ACK id:7                                            | no message that awaits
            ACK id:7i7                                          | PRECONDITION_FAILED
            NACK message-id:7i7                                 | NACK needs the header 'id'
            COMMIT transaction:t                                | no transaction 't'
            """)
    void aBadFrameIsNamedAndClosesThatConnectionAlone(String lines, String cause) {
        Peer bystander = client().subscribe("1", "/topic/t");
        assertThat(client().frame(lines.replace(' ', '\n')).error().header("message"))
                .contains(cause);
        assertThat(bystander.send("/topic/t", "fine").drain()).containsExactly("fine");
    }
}
