package io.turnout.broker;

import static io.turnout.broker.Peer.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Receiver;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.broker.spi.Span;
import io.turnout.broker.spi.Traffic;
import io.turnout.broker.spi.Transaction;
import io.turnout.engine.Slice;
import io.turnout.testsupport.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One client's long work goes in slices, and a bystander is served in every turn. The work is counted, not timed. */
class SlicingTest {
    private static final int MANY = 150_000;
    /** What one turn may do, in messages. */
    private static final int TURN = 35_000;

    private Rig rig = Rig.inMemory();
    private Peer peer = rig.connect().queue("q");

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aCommitKeepsItsOrderAndIsAnsweredOnlyAtItsEnd() {
        Inbox inbox = rig.connect().consumeNoAck("q");
        long number = transactionOf(bodies(MANY)).commit();
        assertThat(peer.client.awaitsSync()).as("its output is held").isTrue();
        runBesideABystander(inbox.items::size, TURN, () -> peer.confirmed >= number);
        assertThat(inbox.items).extracting(Inbox.Item::body).isEqualTo(bodies(MANY));
        assertThat(peer.told).containsExactly("confirmed " + number);
    }

    @Test
    void aCommitThatHasBegunOutlastsItsConnectionAndAStop(@TempDir Path directory) {
        reopen(directory);
        transactionOf(bodies(MANY)).commit();
        peer.client.close();
        rig.broker.poll();
        rig.broker.endIntake();
        rig.settle();
        reopen(directory);
        assertThat(peer.depth("q")).isEqualTo(MANY);
    }

    @Test
    void aCommitThatFailsInALaterSliceIsRefused() {
        rig.close();
        MessageHook refusesTheLast = message -> {
            if (message.key().contentEquals("last")) {
                throw new BrokerException(ReplyCode.ACCESS_REFUSED, "not this one");
            }
            return true;
        };
        rig = new Rig(engine -> null, Rig.MEMORY, Users.of(User.guest()), List.of(), List.of(refusesTheLast));
        peer = rig.connect().queue("q");
        Transaction transaction = transactionOf(bodies(10_000));
        Peer.publish(transaction, "", "last", Peer.properties(), "", 0);
        long number = transaction.commit();
        rig.settle();
        assertThat(peer.told).containsExactly("refused " + number);
    }

    @Test
    void aPublisherPaysForItsFanOut() {
        for (int i = 0; i < 1000; i++) {
            peer.queue("q" + i).bind("q" + i, "amq.fanout", "");
        }
        int[] published = {0};
        Runnable decoder = new Runnable() {
            @Override
            public void run() {
                while (published[0] < 200 && !peer.client.mustWait(this)) {
                    peer.publish("amq.fanout", "", "");
                    published[0]++;
                }
            }
        };
        peer.client.handleInput(decoder);
        assertThat(published[0]).isBetween(1, TURN / 1000);
        runBesideABystander(() -> 1000L * published[0], TURN, () -> published[0] == 200);
        assertThat(peer.depth("q999")).isEqualTo(200);
    }

    @Test
    void oneMessageForThousandsOfSocketsTakesManyTurns() {
        int[] writes = {0};
        Receiver socket = new Receiver() {
            @Override
            public void onDelivery(Delivery delivery) {
                rig.broker.chargeOutput(30_000);
                writes[0]++;
            }

            @Override
            public void onCancelled() {}
        };
        for (int i = 0; i < 10_000; i++) {
            peer.queue("q" + i).bind("q" + i, "amq.fanout", "");
            peer.session.consume("q" + i, ConsumerOptions.of(true, false, NONE), socket);
        }
        Inbox impatient = peer.queue("now", Map.of("x-message-ttl", 0))
                .bind("now", "amq.fanout", "")
                .consumeNoAck("now");
        peer.publish("amq.fanout", "", "wide");
        runBesideABystander(() -> writes[0], 1000, () -> writes[0] == 10_000);
        assertThat(impatient.bodies()).containsExactly("wide");
    }

    @Test
    void aWriteIsNotLeftBehindThousandsThatWereAskedForBeforeIt() {
        int[] writes = {0};
        for (int i = 0; i < 10_000; i++) {
            rig.broker
                    .newWriter(() -> {
                        rig.broker.chargeOutput(0);
                        writes[0]++;
                    })
                    .run();
        }
        boolean[] written = {false};
        rig.broker.newWriter(() -> written[0] = true).run();
        rig.broker.flush();
        assertThat(written[0]).isTrue();
        assertThat(writes[0]).isLessThan(1100);
        while (rig.broker.prepareToSleep() == 0) {
            rig.broker.poll();
            rig.broker.flush();
        }
        assertThat(writes[0]).isEqualTo(10_000);
    }

    @Test
    void anExchangeGoesAtOnceAndItsBindingsInSlices(@TempDir Path directory, @TempDir Path image) {
        reopen(directory);
        peer.topology.declareExchange("x", "topic", true, false, false, NONE);
        IntStream.range(0, 20_000).forEach(i -> peer.bind("q", "x", "key." + i));
        Peer other = rig.connect();
        peer.topology.deleteExchange("x", false);
        Peer.assertRefused(ReplyCode.NOT_FOUND, "no exchange", () -> other.topology.checkExchange("x"));
        other.topology.declareExchange("x", "topic", true, false, false, NONE);
        other.bind("q", "x", "new").publish("x", "key.19999", "old").publish("x", "new", "new");
        assertThat(other.drain("q")).containsExactly("new");
        long left = other.topology.bindingsOf("q").size();
        assertThat(left).isGreaterThan(10_000);
        runBesideABystander(() -> -other.topology.bindingsOf("q").size(), 2500, () -> !peer.client.awaitsSync());
        assertThat(other.topology.bindingsOf("q")).hasSize(1);
        Program.start("cp", "-R", directory + "/.", image).output(); // as a crash would leave it
        reopen(image);
        assertThat(peer.topology.bindingsOf("q")).hasSize(1);
    }

    @Test
    void aDeletedQueuesNameLeadsNowhereWhileItsBindingsGo() {
        IntStream.range(0, 5000).forEach(i -> peer.bind("q", "amq.topic", "key." + i));
        Peer other = rig.connect();
        peer.topology.deleteQueue("q", false, false);
        assertThat(other.topology.hasRecipient(Slice.of("q"))).isFalse();
        Peer.publish(other.session, "", "q", Peer.persistent(), "late", Traffic.MANDATORY);
        assertThat(other.told).containsExactly("returned late from /q");
        assertThat(peer.client.awaitsSync()).as("the deletion is under way").isTrue();
    }

    @Test
    void aCrashInTheMiddleOfADeletionLeavesNoBindingBehind(@TempDir Path directory, @TempDir Path image) {
        reopen(directory);
        IntStream.range(0, 5000).forEach(i -> peer.bind("q", "amq.topic", "key." + i));
        Peer other = rig.connect();
        peer.topology.deleteQueue("q", false, false);
        other.queue("q").bind("q", "amq.topic", "new");
        while (other.client.awaitsSync()) {
            Thread.onSpinWait(); // with no turn, so that the old bindings stay
        }
        assertThat(peer.client.awaitsSync()).isTrue();
        Program.start("cp", "-R", directory + "/.", image).output();
        reopen(image);
        assertThat(peer.topology.bindingsOf("q")).hasSize(1);
    }

    @Test
    void aConnectionsExclusiveQueuesGoInSlices() {
        IntStream.range(0, 20_000).forEach(i -> peer.topology.declareQueue("e" + i, false, true, false, NONE));
        peer.client.close();
        runBesideABystander(() -> -queues(), 1500, () -> queues() == 2);
    }

    @Test
    void aConsumerOfManyQueuesJoinsThemInSlices() {
        IntStream.range(0, 20_000).forEach(i -> peer.queue("many." + i));
        int[] offered = {0};
        Inbox inbox = new Inbox(rig);
        peer.session.consumeMatching(
                name -> ++offered[0] > 0 && name.startsWith("many."), ConsumerOptions.of(true, false, NONE), inbox);
        rig.connect().queue("many.late").send("many.late", "late").send("many.9999", "old");
        runBesideABystander(() -> offered[0], 4500, () -> !peer.client.awaitsSync());
        assertThat(inbox.bodies()).containsExactlyInAnyOrder("late", "old");
    }

    @Test
    void aVirtualHostsQueuesGoInSlices() {
        rig.engine.virtualHost("v");
        Peer tenant = new Peer(rig, User.guest(), "v");
        IntStream.range(0, 20_000).forEach(i -> tenant.queue("q" + i));
        rig.broker.administration().deleteVirtualHost("v");
        long mark = rig.broker.administration().mark();
        runBesideABystander(
                () -> -queues(), 1000, () -> rig.broker.administration().isSynced(mark));
        assertThat(queues()).isEqualTo(2);
    }

    @Test
    void aClosingChannelPutsAllBackBeforeLaterMessagesGoOut() {
        peer.send("q", bodies(MANY).toArray(String[]::new)).consume("q", 0).await(MANY);
        peer.client.setWritable(false);
        Peer other = rig.connect();
        peer.session.close();
        Inbox inbox = other.send("q", "later").consumeNoAck("q");
        runBesideABystander(() -> other.depth("q"), TURN, () -> !peer.client.awaitsSync());
        assertThat(inbox.await(MANY + 1).subList(0, MANY)).isEqualTo(bodies(MANY));
    }

    @Test
    void oneAcknowledgementForManyGoesInSlices() {
        peer.send("q", bodies(MANY).toArray(String[]::new)).consume("q", 0).await(MANY);
        peer.session.ack(MANY - 1, Span.SESSION);
        runBesideABystander(
                () -> -rig.broker.administration().totals().unacked(), TURN, () -> !peer.client.awaitsSync());
        peer.session.close();
        assertThat(rig.connect().drain("q")).containsExactly(String.valueOf(MANY - 1));
    }

    @Test
    void aBacklogThatExpiresAtOnceGoesInSlices() {
        peer.queue("old", Map.of("x-message-ttl", 1000))
                .send("old", bodies(MANY).toArray(String[]::new));
        rig.settle();
        assertThat(peer.depth("old")).isEqualTo(MANY);
        rig.advance(1000);
        runBesideABystander(() -> -peer.depth("old"), TURN, () -> peer.depth("old") == 0);
    }

    /** Runs turns until the work is done. Each must serve the bystander, and advance the measure by no more than so much. */
    private void runBesideABystander(LongSupplier progress, long mostInATurn, BooleanSupplier done) {
        long before = progress.getAsLong();
        Peer bystander = rig.connect().queue("bystander");
        Inbox inbox = bystander.consumeNoAck("bystander");
        int turns = 0;
        for (; !done.getAsBoolean(); turns++) {
            bystander.send("bystander", "ping");
            rig.broker.poll();
            assertThat(inbox.items).hasSize(turns + 1);
            assertThat(progress.getAsLong() - before).isLessThanOrEqualTo(mostInATurn);
            before = progress.getAsLong();
        }
        assertThat(turns).isGreaterThan(2);
    }

    private long queues() {
        return rig.broker.administration().totals().queues();
    }

    private Transaction transactionOf(List<String> bodies) {
        Transaction transaction = peer.session.newTransaction();
        bodies.forEach(body -> Peer.publish(transaction, "", "q", Peer.persistent(), body, 0));
        return transaction;
    }

    private void reopen(Path directory) {
        rig.close();
        rig = Rig.on(directory);
        peer = rig.connect().queue("q");
    }

    private static List<String> bodies(int count) {
        return IntStream.range(0, count).mapToObj(String::valueOf).toList();
    }
}
