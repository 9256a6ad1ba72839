package io.turnout.transport.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.transport.stomp.Peer.Frame;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettlementTest extends ServerFixture {
    @Test
    void clientAckIsCumulativeWithinItsSubscription() {
        Peer peer = client().subscribe("a", "a", "ack:client").subscribe("b", "b", "ack:client");
        peer.send("b", "b1").send("a", "a1").send("a", "a2").send("a", "a3").bodies(2);
        peer.call("ACK", "id:" + peer.message().header("ack")).call("DISCONNECT");

        assertThat(client().subscribe("1", "/queue/a,/queue/b").drain()).containsExactlyInAnyOrder("a3", "b1");
    }

    @ParameterizedTest
    @CsvSource({"1.0, message-id, message-id", "1.1, message-id, message-id", "1.2, ack, id"})
    void anIndividualAckSettlesOneMessage(String version, String source, String header) {
        Peer peer = client("accept-version:" + version).subscribe("1", "q", "ack:client-individual");
        peer.send("q", "1").send("q", "2").message();
        peer.call("ACK", header + ":" + peer.message().header(source)).call("DISCONNECT");

        assertThat(client().subscribe("1", "q").drain()).containsExactly("1");
    }

    @Test
    void nackRequeuesUnlessToldNotTo() {
        Peer peer = client().subscribe("1", "q", "ack:client-individual", "prefetch-count:1");
        Frame first = peer.send("q", "A").send("q", "B").message();
        Frame again = peer.call("NACK", "id:" + first.header("ack")).message();
        assertThat(List.of(first.header("redelivered"), again.header("redelivered"), again.body()))
                .containsExactly("false", "true", "A");

        assertThat(peer.call("NACK", "id:" + again.header("ack"), "requeue:false")
                        .drain())
                .containsExactly("B");
    }

    @ParameterizedTest
    @ValueSource(strings = {"prefetch-count:2", "activemq.prefetchSize:2"})
    void prefetchBoundsWhatIsUnsettled(String prefetch) {
        Peer peer = client().subscribe("1", "/topic/t", "ack:client-individual", prefetch);
        IntStream.range(0, 4).forEach(i -> peer.send("/topic/t", "" + i));
        Frame first = peer.message();
        assertThat(peer.drain()).containsExactly("1");
        assertThat(peer.call("ACK", "id:" + first.header("ack")).drain()).containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/queue/q", "/topic/t"})
    void anAckAfterUnsubscribeStillSettles(String destination) {
        Peer peer = client().subscribe("1", destination, "ack:client").send(destination, "job");
        peer.call("UNSUBSCRIBE", "id:1")
                .call("ACK", "id:" + peer.message().header("ack"))
                .call("DISCONNECT");
        assertThat(client().subscribe("1", destination).drain()).isEmpty();
    }

    @Test
    void transactionsAreIndependentAndTheirNamesFreedAtTheEnd() {
        Peer peer = client().subscribe("1", "q").call("BEGIN", "transaction:a").call("BEGIN", "transaction:bb");
        peer.send("q", "a1", "transaction:a").send("q", "b", "transaction:bb").send("q", "a2", "transaction:a");
        assertThat(peer.drain()).isEmpty();

        assertThat(peer.call("COMMIT", "transaction:a").drain()).containsExactly("a1", "a2");
        peer.call("ABORT", "transaction:bb").call("BEGIN", "transaction:bb").send("q", "c", "transaction:bb");
        assertThat(peer.call("COMMIT", "transaction:bb").drain()).containsExactly("c");
    }

    @Test
    void onlyCommittedAcksAndSendsOutliveTheConnection() {
        Peer peer = client().subscribe("1", "q", "ack:client-individual")
                .send("q", "1")
                .send("q", "2")
                .send("q", "3");
        for (String name : List.of("committed", "aborted", "open")) {
            peer.call("BEGIN", "transaction:" + name)
                    .call("ACK", "id:" + peer.message().header("ack"), "transaction:" + name);
        }
        peer.send("q", "4", "transaction:open").call("COMMIT", "transaction:committed");
        peer.call("ABORT", "transaction:aborted").call("DISCONNECT");

        assertThat(client().subscribe("1", "q").drain()).containsExactly("2", "3");
    }

    @Test
    void openTransactionsAreNamedOnceAndLimited() {
        assertThat(client().call("BEGIN", "transaction:t")
                        .frame("BEGIN", "transaction:t")
                        .error()
                        .body())
                .contains("already begun");
        Peer peer = client();
        IntStream.range(0, 256).forEach(i -> peer.frame("BEGIN", "transaction:" + i));
        assertThat(peer.frame("BEGIN", "transaction:more").error().body()).contains("limit of 256");
    }

    @Test
    void aSelectorLeavesOtherMessagesOnAQueue() {
        Peer peer = client().subscribe("1", "q", "selector:size > 9");
        assertThat(peer.send("q", "small", "size:9").send("q", "big", "size:10").drain())
                .containsExactly("big");
        assertThat(client().subscribe("1", "q").drain()).containsExactly("small");
    }

    @Test
    void aSelectorOnATopicKeepsNothingBack() {
        Peer peer = client().subscribe(
                        "1", "/topic/t", "selector:keep = 'yes'", "x-max-length:1", "x-overflow:reject-publish");
        peer.send("/topic/t", "1").send("/topic/t", "2").send("/topic/t", "3", "keep:yes");
        assertThat(peer.drain()).containsExactly("3");
    }
}
