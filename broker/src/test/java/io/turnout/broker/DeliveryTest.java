package io.turnout.broker;

import static io.turnout.broker.Peer.NONE;
import static io.turnout.broker.Peer.assertRefused;
import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Receiver;
import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.Span;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DeliveryTest extends InMemory {
    private final Session session = peer.queue("q").session;

    @Test
    void consumersTakeTurns() {
        Inbox first = peer.consumeNoAck("q");
        Inbox second = rig.connect().consume("q", 0);
        peer.send("q", "a", "b", "c", "d");
        assertThat(first.bodies()).containsExactly("a", "c");
        assertThat(second.bodies()).containsExactly("b", "d");
    }

    @Test
    void nothingIsDeliveredBeforeConsumeReturns() {
        peer.send("q", "a");
        Inbox inbox = peer.consumeNoAck("q");
        assertThat(inbox.items).isEmpty();
        assertThat(inbox.bodies()).containsExactly("a");
    }

    @Test
    void aRequeuedMessageKeepsItsPlace() {
        peer.send("q", "a", "b", "c");
        Inbox inbox = peer.consume("q", 1);
        session.reject(inbox.last().tag(), Span.ONE, true);
        assertThat(inbox.bodies()).containsExactly("a", "a");
        assertThat(inbox.items).extracting(Inbox.Item::redelivered).containsExactly(false, true);
    }

    @Test
    void aTagIsSettledOnce() {
        session.ack(0, Span.SESSION);
        peer.send("q", "a", "b", "c").consume("q", 0).bodies();
        session.ack(2, Span.SESSION);
        assertRefused(PRECONDITION_FAILED, "unknown delivery tag 2", () -> session.ack(2, Span.SESSION));
        assertRefused(PRECONDITION_FAILED, "unknown delivery tag", () -> session.ack(Long.MIN_VALUE, Span.ONE));
        session.close();
        assertThat(rig.connect().drain("q")).containsExactly("c");
    }

    @Test
    void aCumulativeAckCanKeepToOneConsumer() {
        peer.queue("r").consume("q", 0);
        peer.consume("r", 0);
        peer.send("q", "q1").send("r", "r1").send("q", "q2");
        rig.settle();
        session.ack(3, Span.CONSUMER);
        peer.client.close();
        Peer next = rig.connect();
        assertThat(next.drain("q")).isEmpty();
        assertThat(next.drain("r")).containsExactly("r1");
    }

    @Test
    void theSessionsPrefetchIsShared() {
        session.setSessionPrefetch(3);
        Inbox first = peer.queue("r").consume("q", 0);
        Inbox second = peer.consume("r", 0);
        peer.send("q", "a", "b").send("r", "c", "d");
        assertThat(first.bodies()).containsExactly("a", "b");
        assertThat(second.bodies()).containsExactly("c");
        session.ack(1, Span.ONE);
        assertThat(second.bodies()).containsExactly("c", "d");
    }

    @Test
    void aRunningConsumersPrefetchCanRise() {
        Inbox inbox = peer.send("q", "a", "b", "c").consume("q", 1);
        assertThat(inbox.bodies()).hasSize(1);
        inbox.consumer.setPrefetch(2);
        assertThat(inbox.bodies()).hasSize(2);
    }

    @Test
    void aConsumerWhoseSocketIsFullHoldsNobodyUp() {
        Peer slow = rig.connect();
        Inbox stalled = slow.consumeNoAck("q");
        Inbox lively = peer.consumeNoAck("q");
        slow.client.setWritable(false);
        peer.send("q", "a", "b");
        assertThat(lively.bodies()).containsExactly("a", "b");
        lively.consumer.cancel();
        peer.send("q", "c");
        assertThat(stalled.bodies()).isEmpty();
        slow.client.setWritable(true);
        assertThat(stalled.bodies()).containsExactly("c");
    }

    @Test
    void whileOutputMemoryIsShortSmallMessagesPassAndALargeOneKeepsItsPlace() {
        Peer rationed = rig.connect();
        Inbox inbox = rationed.consumeNoAck("q");
        String large = "x".repeat(101);
        rationed.client.allowDeliveriesUpTo(100);
        peer.send("q", "a", large, "b");
        assertThat(inbox.bodies()).containsExactly("a");
        rationed.client.allowDeliveriesUpTo(100);
        assertThat(inbox.bodies()).containsExactly("a");
        rationed.client.setWritable(true);
        assertThat(inbox.bodies()).containsExactly("a", large, "b");
    }

    @Test
    void aReceiverThatThrowsLosesOnlyItsOwnConnection() {
        peer.bind("q", "amq.fanout", "").queue("r").bind("r", "amq.fanout", "");
        Peer broken = rig.connect();
        broken.session.consume("q", ConsumerOptions.of(false, false, NONE), new Receiver() {
            @Override
            public void onDelivery(Delivery delivery) {
                throw new IllegalStateException("as this test intends");
            }

            @Override
            public void onCancelled() {}
        });
        peer.publish("amq.fanout", "", "a");
        assertThat(peer.drain("r")).containsExactly("a");
        assertThat(broken.aborted).isTrue();
        assertThat(peer.drain("q")).containsExactly("a");
    }

    @Test
    void aHigherConsumerPriorityGoesFirstWhileItHasRoom() {
        Inbox low = peer.consumeNoAck("q");
        Inbox high = peer.consume(
                "q", ConsumerOptions.of(false, false, Map.of("x-priority", 5)).withPrefetch(2));
        peer.send("q", "a", "b", "c");
        assertThat(high.bodies()).containsExactly("a", "b");
        assertThat(low.bodies()).containsExactly("c");
    }

    @Test
    void theNextConsumerTakesOverFromTheSingleActiveOne() {
        peer.queue("one", Map.of("x-single-active-consumer", true));
        Peer active = rig.connect();
        Inbox first = active.consume("one", 1);
        Inbox second = peer.consumeNoAck("one");
        peer.send("one", "a", "b");
        assertThat(first.bodies()).containsExactly("a");
        assertThat(second.bodies()).isEmpty();
        active.client.close();
        assertThat(second.bodies()).containsExactly("a", "b");
    }

    @Test
    void anExclusiveConsumerIsAlone() {
        Inbox only = peer.consume("q", ConsumerOptions.of(true, true, NONE));
        assertRefused(ACCESS_REFUSED, "exclusive use", () -> peer.consumeNoAck("q"));
        only.consumer.cancel();
        peer.consumeNoAck("q");
        assertRefused(ACCESS_REFUSED, "exclusive use", () -> peer.consume("q", ConsumerOptions.of(true, true, NONE)));
    }

    @Test
    void higherMessagePrioritiesGoFirst() {
        peer.queue("p", Map.of("x-max-priority", 5));
        peer.send("p", "none").send("p", Peer.properties().priority(5), "five");
        peer.send("p", Peer.properties().priority(2), "two")
                .send("p", Peer.properties().priority(200), "capped");
        assertThat(peer.drain("p")).containsExactly("five", "capped", "two", "none");
    }

    @Test
    void aFilterLeavesTheRestInOrderAndTestsEachOnce() {
        AtomicInteger tests = new AtomicInteger();
        Predicate<Delivery> even =
                delivery -> tests.incrementAndGet() > 0 && delivery.body().getByte(0) % 2 == 0;
        Inbox evens = peer.send("q", "1", "2", "3")
                .consume("q", ConsumerOptions.of(true, false, NONE).withFilter(even, false));
        assertThat(evens.bodies()).containsExactly("2");
        peer.send("q", "4", "5");
        assertThat(evens.bodies()).containsExactly("2", "4");
        assertThat(tests).hasValue(5);
        assertThat(peer.drain("q")).containsExactly("1", "3", "5");
    }

    @Test
    void aSubscriptionsFilterDropsTheRest() {
        Predicate<Delivery> even = delivery -> delivery.body().getByte(0) % 2 == 0;
        Inbox evens = peer.send("q", "1", "2")
                .consume("q", ConsumerOptions.of(true, false, NONE).withFilter(even, true));
        rig.settle();
        peer.send("q", "3", "4");
        assertThat(evens.bodies()).containsExactly("2", "4");
        assertThat(peer.depth("q")).isZero();
    }

    @Test
    void oneConsumerTakesFromEveryMatchingQueue() {
        peer.queue("job.old").send("job.old", "old").send("q", "other");
        peer.topology.declareQueue("job.private", false, true, false, NONE);
        Inbox inbox = new Inbox(rig);
        session.consumeMatching(name -> name.startsWith("job."), ConsumerOptions.of(true, false, NONE), inbox);
        peer.queue("job.new").send("job.new", "new").send("job.private", "private");
        peer.topology.deleteQueue("job.old", false, false);
        assertThat(inbox.bodies()).containsExactly("old", "new");
        assertThat(inbox.items).extracting(Inbox.Item::queue).containsExactly("job.old", "job.new");
        assertThat(inbox.cancelled).isFalse();
    }

    @Test
    void bodiesOfEverySizeSurviveStorage() {
        List<String> bodies = IntStream.concat(IntStream.range(0, 600), IntStream.of(1 << 20))
                .mapToObj(size -> ("0123456789" + size).repeat(size / 10 + 1).substring(0, size))
                .toList();
        peer.send("q", Peer.properties().header("long", "h".repeat(300)), bodies.toArray(String[]::new));
        peer.send("q", bodies.toArray(String[]::new));
        assertThat(peer.drain("q"))
                .isEqualTo(Stream.concat(bodies.stream(), bodies.stream()).toList());
    }
}
