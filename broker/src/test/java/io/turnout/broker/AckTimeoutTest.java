package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Span;
import io.turnout.broker.spi.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AckTimeoutTest {
    private static final long HALF_AN_HOUR = 30 * 60 * 1000;
    private static final long SECOND = 1000;

    private final Rig rig = Rig.inMemory();
    private final Peer admin = rig.connect();
    private final List<String> timeouts = new ArrayList<>();
    private final Peer worker = worker(true);

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void afterHalfAnHourTheMessagesGoToAnotherConsumer() {
        admin.queue("q").send("q", "a", "b");
        worker.consume("q", 0).await(2);
        Inbox other = admin.consume("q", 0);

        assertTimesOutAfter(HALF_AN_HOUR);

        assertThat(timeouts.get(0)).contains("PRECONDITION_FAILED", "queue 'q'");
        assertThat(other.await(2)).containsExactly("a", "b");
        assertThat(other.last().redelivered()).isTrue();
    }

    @Test
    void eachDeliveryHasItsOwnTime() {
        admin.queue("q", timeout(10 * SECOND)).send("q", "a");
        Inbox inbox = worker.consume("q", 0);
        inbox.await(1);
        rig.pass(7 * SECOND);
        admin.send("q", "b");
        inbox.await(2);
        worker.session.ack(1, Span.ONE);

        assertTimesOutAfter(10 * SECOND);

        assertThat(admin.drain("q")).containsExactly("b");
    }

    @Test
    void aShortTimeoutIsNotHiddenByAnOlderDeliveryWithALongOne() {
        admin.queue("slow")
                .queue("quick", timeout(5 * SECOND))
                .send("slow", "a")
                .send("quick", "b");
        worker.get("slow");
        worker.get("quick");

        assertTimesOutAfter(5 * SECOND);
    }

    @Test
    void theConsumersArgumentOverridesTheQueuesEvenAfterACancel() {
        admin.queue("q", timeout(SECOND)).send("q", "a");
        Inbox inbox = worker.consume("q", ConsumerOptions.of(false, false, timeout(2 * HALF_AN_HOUR)));
        inbox.await(1);
        inbox.consumer.cancel();

        assertTimesOutAfter(2 * HALF_AN_HOUR);
    }

    @Test
    void aRedeclarationNeitherComparesNorChangesIt() {
        admin.queue("q", timeout(5 * SECOND))
                .queue("q")
                .queue("q", timeout(SECOND))
                .send("q", "a");
        worker.get("q");

        assertTimesOutAfter(5 * SECOND);
    }

    @Test
    void anAcknowledgementInATransactionCountsUntilItIsRolledBack() {
        admin.queue("q").send("q", "a");
        Transaction transaction = worker.session.newTransaction();
        transaction.ack(worker.get("q").tag(), Span.ONE);
        rig.pass(2 * HALF_AN_HOUR);
        assertThat(timeouts).isEmpty();

        transaction.rollback();
        rig.pass(SECOND);

        assertThat(timeouts).hasSize(1);
    }

    @Test
    void aStreamsReaderTimesOutOnlyIfItAsks() {
        admin.queue("s", Map.of("x-queue-type", "stream"));
        Inbox patient = worker.consume("s", 0);
        Inbox timed = worker(true).consume("s", ConsumerOptions.of(false, false, timeout(2 * HALF_AN_HOUR)));
        admin.send("s", "a");
        patient.await(1);
        timed.await(1);

        assertTimesOutAfter(2 * HALF_AN_HOUR);
    }

    @Test
    void aSessionMayBeSparedTheDefaultOnClassicQueuesAlone() {
        admin.queue("classic").queue("quorum", Map.of("x-queue-type", "quorum"));
        admin.send("classic", "a").send("quorum", "b");
        Peer spared = worker(false);
        spared.get("classic");
        rig.pass(2 * HALF_AN_HOUR);
        spared.get("quorum");

        assertTimesOutAfter(HALF_AN_HOUR);
    }

    @Test
    void theLargestTimeoutDoesNotOverflow() {
        admin.queue("q", timeout(Long.MAX_VALUE)).send("q", "a");
        worker.get("q");

        rig.pass(1000 * HALF_AN_HOUR);

        assertThat(timeouts).isEmpty();
    }

    private Peer worker(boolean classicByDefault) {
        Peer peer = rig.connect();
        peer.session.enforceAckTimeouts(classicByDefault, cause -> timeouts.add(cause.getMessage()));
        return peer;
    }

    private void assertTimesOutAfter(long millis) {
        rig.pass(millis - 1);
        assertThat(timeouts).isEmpty();
        rig.pass(SECOND);
        assertThat(timeouts).hasSize(1);
    }

    private static Map<String, ?> timeout(long millis) {
        return Map.of("x-consumer-timeout", millis);
    }
}
