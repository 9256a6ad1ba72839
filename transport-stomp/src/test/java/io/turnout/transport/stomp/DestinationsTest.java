package io.turnout.transport.stomp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.transport.stomp.Peer.Frame;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DestinationsTest extends ServerFixture {
    @Test
    void aQueueHoldsMessagesInOrderAndGivesEachToOneSubscriber() {
        Peer first = client().send("/queue/q", "1").send("q", "2").send("/amq/queue/q", "3");
        assertThat(first.subscribe("1", "q").drain()).containsExactly("1", "2", "3");

        Peer second = client().subscribe("1", "/amq/queue/q").send("q", "4").send("q", "5");
        assertThat(List.of(first.drain(), second.drain())).containsExactlyInAnyOrder(List.of("4"), List.of("5"));
    }

    @Test
    void aTopicReachesEverySubscriberPresent() {
        Peer first = client().send("/topic/t", "early").subscribe("1", "/topic/t");
        Peer second = client().subscribe("1", "/topic/t").send("/topic/t", "both");
        assertThat(first.drain()).containsExactly("both");
        assertThat(second.drain()).containsExactly("both");

        assertThat(first.call("UNSUBSCRIBE", "id:1").send("/topic/t", "late").drain())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "q, q, /queue/q",
        "/queue/a/b, /queue/a%2Fb, /queue/a/b",
        "'/queue/a,b', 'a,b', '/queue/a,b'",
        "/topic/a.>, /topic/a, /topic/a",
        "/topic/>, /topic/a.>, /topic/a.>",
        "/topic/a.*.#, /exchange/amq.topic/a.b.c/d, /topic/a.b.c/d",
        "/exchange/amq.direct/k, /exchange/amq.direct/k, /exchange/amq.direct/k",
        "/exchange/amq.fanout, /exchange/amq.fanout, /exchange/amq.fanout",
        "/queue/a.>, a.b.c, /queue/a.b.c",
        "/temp-queue/x, /temp-queue/x, /temp-queue/x",
    })
    void aMessageNamesWhereItWasSent(String subscribed, String sent, String delivered) {
        Frame message = client().subscribe("s", subscribed).send(sent, "").message();
        assertThat(message.headers()).containsEntry("destination", delivered).containsEntry("subscription", "s");
    }

    @Test
    void aWildcardTakesFromQueuesPresentAndFuture() {
        Peer peer = client().send("a.old", "old").send("a.too.deep", "no").send("b.other", "no");
        assertThat(peer.subscribe("1", "/queue/a.*").send("a.new", "new").drain())
                .containsExactly("old", "new");
    }

    @Test
    void aListReachesEachDestination() {
        Peer peer = client().subscribe("1", "/topic/a,/topic/*, /queue/q").send("/topic/a,/queue/q", "");
        assertThat(List.of(peer.message(), peer.message()))
                .map(message -> message.header("destination"))
                .containsExactlyInAnyOrder("/topic/a", "/queue/q");
        assertThat(peer.drain()).isEmpty();
    }

    @Test
    void aNameOverTheLimitIsRefused() {
        client().send("/topic/" + "k".repeat(255), "");
        assertThat(client().frame("SEND", "destination:/topic/" + "k".repeat(256))
                        .error()
                        .body())
                .contains("255");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SEND\ndestination:/queue/café", "SUBSCRIBE\nid:1\ndestination:/topic/café"})
    void aNameInAnotherEncodingIsRefused(String head) throws IOException {
        Peer peer = client();
        peer.socket.getOutputStream().write((head + "\n\n\0").getBytes(ISO_8859_1));
        assertThat(peer.error().body()).contains("not valid UTF-8");
    }

    @Test
    void version10NeedsNoSubscriptionId() {
        Peer peer = client("host:/").call("SUBSCRIBE", "destination: /topic/t").send("/topic/t", "1");
        assertThat(peer.message().headers()).doesNotContainKey("subscription");
        assertThat(peer.call("UNSUBSCRIBE", "destination:/topic/t")
                        .send("/topic/t", "2")
                        .drain())
                .isEmpty();
    }

    @Test
    void anIdIsUsedOnceButForTemporaryQueues() {
        Peer peer = client().subscribe("1", "/temp-queue/a")
                .subscribe("1", "/topic/t")
                .subscribe("1", "/temp-queue/b");
        peer.send("/temp-queue/a", "a").send("/temp-queue/b", "b").send("/topic/t", "t");
        assertThat(peer.drain()).containsExactly("a", "b", "t");
        assertThat(peer.frame("SUBSCRIBE", "id:1", "destination:/topic/u")
                        .error()
                        .body())
                .contains("already");
    }

    @Test
    void aTemporaryReplyToSubscribesImplicitly() {
        Peer service = client().subscribe("1", "/queue/rpc");
        Peer caller = client().send("/queue/rpc", "ask", "reply-to:/temp-queue/x");
        String replyTo = service.message().header("reply-to");
        assertThat(replyTo).startsWith("/reply-queue/amq.gen-");

        service.send(replyTo, "answer");
        assertThat(caller.message().headers())
                .containsEntry("subscription", "/temp-queue/x")
                .containsEntry("destination", replyTo.replace("/reply-queue/", "/queue/"));
        caller.call("DISCONNECT");
        service.send(replyTo, "dropped");
    }

    @Test
    void temporaryQueuesOfOneNameArePrivateToEachConnection() {
        Peer service = client().subscribe("1", "/queue/rpc");
        List<Peer> callers = List.of(client(), client());
        for (Peer caller : callers) {
            caller.subscribe("mine", "/temp-queue/x")
                    .send("rpc", "" + callers.indexOf(caller), "reply-to:/temp-queue/x");
            Frame request = service.message();
            service.send(request.header("reply-to").replace("/reply-queue/", "/remote-temp-queue/"), request.body());
        }
        assertThat(callers).map(Peer::drain).containsExactly(List.of("0"), List.of("1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"r", "/queue/r", "/amq/queue/a/b", "/topic/r", "mailto-someone"})
    void anyOtherReplyToPassesUnchanged(String replyTo) {
        Frame message = client().subscribe("1", "q")
                .send("q", "", "reply-to:" + replyTo)
                .message();
        assertThat(message.header("reply-to")).isEqualTo(replyTo);
    }

    @Test
    void queueArgumentsComeFromHeaders() {
        Peer peer = client().send("q", "1", "x-max-length:2").send("q", "2").send("q", "3");
        assertThat(peer.subscribe("1", "q").drain()).containsExactly("2", "3");
    }

    @Test
    void aFullQueueRefusesWithTheReceiptsId() {
        Peer peer = client().send("q", "1", "x-max-length:1", "x-overflow:reject-publish");
        Frame error = peer.frame("SEND", "destination:q", "receipt:2").error();
        assertThat(error.headers()).containsEntry("receipt-id", "2");
        assertThat(error.body()).contains("full");
    }

    @Test
    void eitherSpellingOfExpiryDeadLetters() {
        Peer peer = client().subscribe("1", "/topic/dead");
        peer.send("q", "ttl", "expiration:20", "x-dead-letter-exchange:amq.topic", "x-dead-letter-routing-key:dead");
        peer.send("q", "past", "expires:1").send("q", "time", "expires:" + (System.currentTimeMillis() + 1500));
        assertThat(peer.bodies(2)).containsExactly("ttl", "time");
        assertThat(peer.send("q", "never", "expires:0").subscribe("2", "q").drain())
                .containsExactly("never");
    }
}
