package io.turnout.broker;

import static io.turnout.broker.Peer.NONE;
import static io.turnout.broker.Peer.assertRefused;
import static io.turnout.broker.Peer.properties;
import static io.turnout.broker.Peer.publish;
import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static io.turnout.broker.spi.ReplyCode.NOT_FOUND;
import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;
import static io.turnout.broker.spi.Traffic.CONFIRM;
import static io.turnout.broker.spi.Traffic.MANDATORY;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.Span;
import io.turnout.broker.spi.Transaction;
import io.turnout.engine.Slice;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PublishingTest extends InMemory {
    private static final String DIRECT_REPLY = "amq.rabbitmq.reply-to";
    private final Session session = peer.queue("q").session;

    @Test
    void confirmsComeInOrderAroundRefusalsAndAfterReturns() {
        peer.queue("full", Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
        publish(session, "", "full", properties(), "a", CONFIRM);
        publish(session, "", "full", properties(), "b", CONFIRM);
        publish(session, "amq.direct", "nowhere", properties(), "c", CONFIRM | MANDATORY);
        assertThat(session.confirmPoint()).isEqualTo(4);
        rig.settle();
        assertThat(peer.told)
                .containsExactly("returned c from amq.direct/nowhere", "confirmed 1", "refused 2", "confirmed 4");
    }

    @Test
    void aClosedSessionsPublishesArriveButAreNotConfirmed() {
        publish(session, "", "q", properties(), "a", CONFIRM);
        peer.client.close();
        Peer next = rig.connect();
        assertThat(next.drain("q")).containsExactly("a");
        rig.settle();
        assertThat(peer.told).isEmpty();
        assertThat(next.told).isEmpty();
    }

    @Test
    void copiesGoOnceEachAndBlindOnesAreHidden() {
        peer.queue("cc").queue("bcc");
        peer.send("q", properties().header("CC", List.of("cc", "q", 7)).header("BCC", List.of("bcc")), "a");
        for (String queue : List.of("q", "cc", "bcc")) {
            assertThat(peer.drainItems(queue)).singleElement().satisfies(item -> {
                assertThat(item.key()).isEqualTo("q");
                assertThat(item.headers()).containsOnlyKeys("CC");
            });
        }
        assertRefused(
                PRECONDITION_FAILED, "CC", () -> peer.send("q", properties().header("CC", "cc"), "a"));
    }

    @Test
    void badPublishesAreRefusedByCause() {
        peer.send("q", properties().userId("guest"), "mine");
        assertRefused(
                PRECONDITION_FAILED,
                "user_id",
                () -> peer.send("q", properties().userId("root"), "forged"));
        for (String expiration : List.of("", "-1", "soon", "1.5", "99999999999999999999")) {
            assertRefused(
                    PRECONDITION_FAILED,
                    "expiration",
                    () -> peer.send("q", properties().expiration(expiration), "a"));
        }
        assertRefused(PRECONDITION_FAILED, "255", () -> peer.send("k".repeat(256), "a"));
        assertRefused(
                PRECONDITION_FAILED,
                "16777216",
                () -> session.claim(new Slice(), new Slice(), new Slice(), 17 << 20, 0));
        peer.topology.declareExchange("inner", "fanout", false, false, true, NONE);
        assertRefused(ACCESS_REFUSED, "internal", () -> peer.publish("inner", "", "a"));
        assertThat(peer.drain("q")).containsExactly("mine");
    }

    @Test
    void aDirectReplyFindsItsSession() {
        assertRefused(
                PRECONDITION_FAILED,
                "does not exist",
                () -> peer.send("q", properties().replyTo(DIRECT_REPLY), "?"));
        assertRefused(PRECONDITION_FAILED, "cannot acknowledge", () -> peer.consume(DIRECT_REPLY, 0));
        Inbox replies = peer.consumeNoAck(DIRECT_REPLY);
        peer.send("q", properties().replyTo(DIRECT_REPLY), "ping");

        Peer server = rig.connect();
        String address = server.get("q").properties().replyTo().toString();
        assertThat(server.topology.checkQueue(address).consumers()).isEqualTo(1);
        server.send(address, "pong");
        assertThat(replies.bodies()).containsExactly("pong");
        session.close();
        assertRefused(NOT_FOUND, address, () -> server.topology.checkQueue(address));
    }

    @Test
    void aTransactionTakesEffectAtItsCommit() {
        Transaction transaction = session.newTransaction();
        long tag = peer.send("q", "old").get("q").tag();
        publish(transaction, "", "q", properties(), "dropped", 0);
        transaction.ack(tag, Span.ONE);
        assertRefused(PRECONDITION_FAILED, "unknown delivery tag", () -> transaction.ack(tag, Span.ONE));
        transaction.rollback();

        publish(transaction, "", "q", properties().type("t"), "new", 0);
        publish(transaction, "", "none", properties(), "lost", MANDATORY);
        transaction.reject(tag, Span.ONE, true);
        assertThat(peer.depth("q")).isZero();
        assertThat(transaction.commit()).isEqualTo(1);
        assertThat(peer.drain("q")).containsExactly("old", "new");
        rig.settle();
        assertThat(peer.told).containsExactly("returned lost from /none", "confirmed 1");
    }

    @Test
    void closingRollsTransactionsBack() {
        Transaction transaction = session.newTransaction();
        transaction.ack(peer.send("q", "kept").get("q").tag(), Span.ONE);
        publish(transaction, "", "q", properties(), "dropped", 0);
        session.close();
        assertThat(rig.connect().drain("q")).containsExactly("kept");
    }

    @Test
    void oneClientsOpenTransactionLeavesRoomForAnothersSmallOne() {
        Transaction hoard = session.newTransaction();
        publish(hoard, "", "q", properties(), "x".repeat((int) Rig.MEMORY / 4 - 100), 0);
        Transaction small = rig.connect().session.newTransaction();
        String body = "y".repeat(1000);
        publish(small, "", "q", properties(), body, 0);
        small.commit();
        assertThat(peer.drain("q")).containsExactly(body);
    }

    @Test
    void transactionsThatTakeTurnsAtAnArrayKeepTheirOwnMessages() {
        Transaction first = session.newTransaction();
        Transaction second = session.newTransaction();
        List<String> bodies = List.of("a".repeat(50_000), "b", "c".repeat(20_000), "d".repeat(20_000));
        publish(first, "", "q", properties(), bodies.get(0), 0);
        publish(second, "", "q", properties(), bodies.get(1), 0);
        first.commit();
        publish(second, "", "q", properties(), bodies.get(2), 0);
        publish(first, "", "q", properties(), bodies.get(3), 0);
        second.commit();
        first.commit();
        assertThat(peer.drain("q")).isEqualTo(bodies);
    }

    @Test
    void openTransactionsCannotTakeAllMemory() {
        Transaction transaction = session.newTransaction();
        String body = "x".repeat((int) Rig.MEMORY / 6);
        publish(transaction, "", "q", properties(), body, 0);
        assertRefused(PRECONDITION_FAILED, "limit", () -> publish(transaction, "", "q", properties(), body, 0));
        transaction.commit();
        publish(transaction, "", "q", properties(), body, 0);
        assertThat(peer.depth("q")).isEqualTo(1);
    }
}
