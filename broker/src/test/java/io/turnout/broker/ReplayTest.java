package io.turnout.broker;

import static io.turnout.broker.Peer.NONE;
import static io.turnout.broker.Peer.assertRefused;
import static io.turnout.broker.Peer.properties;
import static io.turnout.broker.spi.ReplyCode.NOT_IMPLEMENTED;
import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.turnout.broker.spi.Span;
import io.turnout.engine.Claim;
import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.Inlet;
import io.turnout.engine.spi.RingReader;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordLog;
import io.turnout.journal.spi.TableName;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
    private static final String OFFSET = "x-stream-offset";
    private static final Map<String, Object> STREAM = Map.of("x-queue-type", "stream");

    @TempDir
    Path directory;

    @Test
    void aStreamIsReadFromAnyOffsetWithOrWithoutAJournal() {
        for (Supplier<Rig> open : List.<Supplier<Rig>>of(Rig::inMemory, () -> Rig.on(directory))) {
            try (Rig rig = open.get()) {
                Peer peer =
                        rig.connect().queue("s", STREAM).send("elsewhere", "x").send("s", "a", "b");
                Instant between = instantAfterAll(peer);
                peer.send("s", "c");
                Map<Object, List<String>> expected = Map.of(
                        "first",
                        List.of("a", "b", "c", "d"),
                        1,
                        List.of("b", "c", "d"),
                        between,
                        List.of("c", "d"),
                        "last",
                        List.of("c", "d"),
                        "next",
                        List.of("d"),
                        99L,
                        List.of("d"));
                Map<Object, Inbox> inboxes = new HashMap<>();
                expected.keySet().forEach(offset -> inboxes.put(offset, peer.consumeFrom("s", offset)));
                peer.send("s", "d");
                expected.forEach((offset, bodies) -> {
                    assertThat(inboxes.get(offset).await(bodies.size()))
                            .as("from %s", offset)
                            .isEqualTo(bodies);
                    assertThat(inboxes.get(offset).last().headers()).containsEntry(OFFSET, 3L);
                });
                peer.session.ack(0, Span.SESSION);
                assertThat(peer.depth("s")).isEqualTo(4);
                assertRefused(NOT_IMPLEMENTED, "stream", () -> peer.get("s"));
            }
        }
    }

    @Test
    void aStreamIsTrimmedAndKeepsItsOffsetsThroughARestart() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect()
                    .queue("s", Map.of("x-queue-type", "stream", "x-max-age", "1h", "x-max-length-bytes", 2));
            assertThat(peer.send("s", "a", "b", "c").depth("s")).isEqualTo(2);
            rig.pass(3_600_000);
        }
        try (Rig rig = Rig.on(directory)) {
            Inbox inbox = rig.connect().send("s", "d").consumeFrom("s", "first");
            assertThat(inbox.await(1)).containsExactly("d");
            assertThat(inbox.last().headers()).containsEntry(OFFSET, 3L);
        }
    }

    @Test
    void aLateQueueReplaysThroughItsBindingsAndGoesLiveWithNoGapOrRepeat() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect();
            List<String> expected = new ArrayList<>();
            Inbox inbox = null;
            for (int i = 0; i < 9000; i++) {
                if (i == 3000) {
                    peer.queue("late").bind("late", "amq.topic", "sim.0.#");
                } else if (i == 4000) {
                    inbox = peer.consumeFrom("late", "first");
                    inbox.consumer.setPrefetch(7);
                } else if (i > 4000) {
                    rig.broker.poll();
                    peer.session.ack(0, Span.SESSION);
                }
                peer.publish("amq.topic", "sim." + i % 3, String.valueOf(i));
                if (i % 3 == 0) {
                    expected.add(String.valueOf(i));
                }
            }
            inbox.consumer.setPrefetch(0);
            assertThat(inbox.await(expected.size())).isEqualTo(expected);
            assertThat(inbox.items)
                    .allSatisfy(item -> assertThat(item.headers()).containsEntry(OFFSET, Long.valueOf(item.body())));
        }
    }

    @Test
    void replayStartsAtASequenceATimeOrTheLastMatchEvenAfterARestart() {
        Instant between;
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().publish("amq.topic", "k", "a");
            between = instantAfterAll(peer);
            peer.publish("amq.topic", "k", "b").publish("amq.topic", "k", "c");
            IntStream.range(0, 10_000).forEach(i -> peer.publish("amq.topic", "other", ""));
            peer.sync();
        }
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("q").bind("q", "amq.topic", "k");
            assertThat(replay(peer, 1)).containsExactly("b", "c");
            assertThat(replay(peer, between)).containsExactly("b", "c");
            assertThat(replay(peer, "1h")).containsExactly("a", "b", "c");
            assertThat(replay(peer, "last")).containsExactly("c");
            assertThat(replay(peer, "next")).isEmpty();
            assertThat(replay(peer, Instant.MAX)).isEmpty();
            assertRefused(PRECONDITION_FAILED, OFFSET, () -> peer.consumeFrom("q", "soon"));
        }
    }

    @Test
    void replayShowsNothingPrivateDeletedOrForbidden() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().send("q", "default exchange");
            Peer.publish(peer.session, "amq.direct", "other", properties().header("BCC", List.of("k")), "blind", 0);
            Peer.publish(peer.session, "amq.direct", "other", properties().header("CC", List.of("k")), "copied", 0);
            peer.topology.declareExchange("transient", "fanout", false, false, false, NONE);
            Exchange own = rig.engine.declareExchange("own", ExchangeType.FANOUT);
            peer.publish("transient", "", "earlier exchange").publish("own", "", "deleted exchange");
            peer.publish("amq.fanout", "", "restricted");
            rig.engine.virtualHost("other");
            new Peer(rig, User.guest(), "other")
                    .publish("amq.direct", "k", "other virtual host")
                    .sync();
            own.delete();
            rig.settle();
        }
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("q");
            rig.engine.declareExchange("own", ExchangeType.FANOUT);
            peer.topology.declareExchange("transient", "fanout", false, false, false, NONE);
            peer.publish("own", "", "new exchange");
            List.of("amq.direct", "amq.fanout", "own", "transient").forEach(exchange -> peer.bind("q", exchange, "k"));
            assertThat(replay(peer, "first")).containsExactly("copied", "restricted", "new exchange");

            User limited = User.of("ann", "secret")
                    .with("/", Permissions.of("", ".*", "^(q|amq.direct)$").withReplay());
            assertThat(replay(rig.connect(limited), "first")).containsExactly("copied");
        }
    }

    @Test
    void eventsThatWaitedForTheRingStayWithTheirDeletedExchange() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("q");
            peer.topology.declareExchange("x", "fanout", true, false, false, NONE);
            EngineAccess engine = (EngineAccess) rig.engine;
            try (RingReader stalled = engine.openReader("stalled", () -> {})) {
                IntStream.range(0, engine.ringSize()).forEach(i -> peer.publish("amq.topic", "filler", ""));
                peer.publish("x", "", "old").topology.deleteExchange("x", false);
                peer.topology.declareExchange("x", "fanout", true, false, false, NONE);
                peer.publish("x", "", "new");
                assertThat(engine.lastSequence() - stalled.position()).isLessThanOrEqualTo(engine.ringSize());
            }
            peer.sync();
            assertThat(replay(peer.bind("q", "x", ""), "first")).containsExactly("new");
        }
        try (Rig rig = Rig.on(directory)) {
            assertThat(replay(rig.connect(), "first")).containsExactly("new");
        }
    }

    @Test
    void aPublishThatWasUnderWayStaysWithItsDeletedExchange() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("q");
            peer.topology.declareExchange("x", "fanout", true, false, false, NONE);
            Claim underWay = rig.engine.publisher(rig.engine.exchange("x")).claim("", 0);
            peer.topology.deleteExchange("x", false);
            peer.topology.declareExchange("x", "fanout", true, false, false, NONE);
            underWay.commit();
            peer.publish("x", "", "new").sync();
            assertThat(rig.journal.replay().run(event -> {})).isEqualTo(2);
            assertThat(replay(peer.bind("q", "x", ""), "first")).containsExactly("new");
        }
        try (Rig rig = Rig.on(directory)) {
            assertThat(replay(rig.connect(), "first")).containsExactly("new");
        }
    }

    @Test
    void theApplicationInheritsNoEventsFromAClientsExchange() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect();
            peer.topology.declareExchange("transient", "fanout", false, false, false, NONE);
            peer.topology.declareExchange("retyped", "topic", true, false, false, NONE);
            peer.publish("transient", "", "old").publish("retyped", "", "old").sync();
            assertThat(replay(peer.queue("q").bind("q", "transient", ""), "first"))
                    .containsExactly("old");
        }
        for (List<String> expected : List.of(List.of("new"), List.of("new", "new"))) {
            try (Rig rig = Rig.of(this::declareAndAttach, Rig.MEMORY)) {
                Peer peer = rig.connect().publish("transient", "", "new");
                assertThat(replay(peer.bind("q", "transient", "").bind("q", "retyped", ""), "first"))
                        .isEqualTo(expected);
            }
        }
    }

    private Journal declareAndAttach(Engine engine) {
        engine.declareExchange("transient", ExchangeType.FANOUT);
        engine.declareExchange("retyped", ExchangeType.FANOUT);
        return Journal.attach(engine, directory);
    }

    @Test
    void anInProcessPublishersBccIsNeverShown() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("live").queue("stored").queue("q");
            Inbox live = peer.bind("live", "amq.topic", "k")
                    .bind("stored", "amq.topic", "k")
                    .consumeNoAck("live");
            Inlet inlet = ((EngineAccess) rig.engine).openInlet();
            Slice headers = Peer.persistent()
                    .header("BCC", List.of("secret"))
                    .header("kept", 1L)
                    .encoded();
            inlet.begin(rig.engine.exchange("amq.topic"), Slice.of("k"));
            inlet.route(headers);
            inlet.claim(headers, 0, 0, 0);
            inlet.commit();
            inlet.flush();
            live.await(1);
            assertThat(live.last().headers()).containsOnlyKeys("kept");
            Inbox replayed = peer.bind("q", "amq.topic", "k").consumeFrom("q", "first");
            replayed.await(1);
            assertThat(replayed.last().headers()).containsOnlyKeys("kept", OFFSET);
        }
        try (Rig rig = Rig.on(directory)) {
            assertThat(rig.connect().get("stored").headers()).containsOnlyKeys("kept");
        }
    }

    @Test
    void deletedExchangesLeaveNoRecordsAndStayHidden() {
        try (Rig rig = Rig.on(directory)) {
            rig.engine.declareExchange("kept", ExchangeType.FANOUT);
            Peer peer = rig.connect().publish("kept", "", "kept").publish("amq.fanout", "", "built in");
            Exchange gone = rig.engine.declareExchange("gone", ExchangeType.FANOUT);
            peer.publish("gone", "", "gone").sync();
            gone.delete();
            for (int i = 0; i < 10_000; i++) {
                Exchange brief = rig.engine.declareExchange("x" + i, ExchangeType.FANOUT);
                rig.engine.publisher(brief).publish("", new byte[0]);
                rig.broker.poll();
                brief.delete();
            }
            rig.settle();
        }
        try (Engine engine = Engine.start()) {
            JournalAccess journal = JournalAccess.of(Journal.attach(engine, directory));
            assertThat(journal.table(TableName.EXCHANGES).read()).containsOnlyKeys("1:/kept", "1:/amq.fanout");
            try (RecordLog records = journal.openRecordLog(() -> {})) {
                AtomicInteger count = new AtomicInteger();
                records.recover((kind, ticket, afterSequence, payload) -> count.incrementAndGet());
                assertThat(count.get()).as("the record of the clean stop alone").isOne();
            }
        }
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("q").bind("q", "amq.fanout", "");
            for (String name : List.of("kept", "gone")) {
                rig.engine.declareExchange(name, ExchangeType.FANOUT);
                peer.bind("q", name, "");
            }
            assertThat(replay(peer, "first")).containsExactly("kept", "built in");
        }
    }

    @Test
    void whatTheApplicationPublishesBeforeTheServerStartsIsItsOwnExchangesAlone() {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect();
            peer.topology.declareExchange("transient", "fanout", false, false, false, NONE);
            peer.topology.declareExchange("durable", "fanout", true, false, false, NONE);
            peer.topology.declareExchange("retyped", "topic", true, false, false, NONE);
            List.of("transient", "durable", "retyped").forEach(name -> peer.publish(name, "", "old " + name));
            peer.sync();
        }
        try (Rig rig = Rig.of(
                engine -> {
                    Journal journal = Journal.attach(engine, directory);
                    List.of("transient", "durable", "retyped").forEach(name -> publish(engine, "/", name, name));
                    assertThatCode(journal::sync).doesNotThrowAnyException();
                    return journal;
                },
                Rig.MEMORY)) {
            Peer peer = rig.connect().queue("q");
            List.of("transient", "durable", "retyped").forEach(name -> peer.bind("q", name, ""));
            assertThat(replay(peer, "first")).containsExactly("old durable", "transient", "durable", "retyped");
        }
    }

    @Test
    void deletionsCountWithNoServerRunning() {
        try (Engine engine = Engine.start()) {
            Journal.attach(engine, directory);
            List.of("amq.fanout", "own").forEach(name -> publish(engine, "other", name, "deleted host"));
            publish(engine, "/", "own", "deleted exchange");
        }
        try (Engine engine = Engine.start()) {
            Journal.attach(engine, directory);
            engine.virtualHost("other").delete(); // though "own" has not been declared in it this time
            engine.declareExchange("own", ExchangeType.FANOUT).delete();
            for (String host : List.of("/", "other")) {
                List.of("amq.fanout", "own").forEach(name -> publish(engine, host, name, name));
            }
        }
        try (Rig rig = Rig.on(directory)) {
            for (String host : List.of("/", "other")) {
                rig.engine.virtualHost(host).declareExchange("own", ExchangeType.FANOUT);
                Peer peer = new Peer(rig, User.guest(), host).queue("q");
                assertThat(replay(peer.bind("q", "amq.fanout", "").bind("q", "own", ""), "first"))
                        .containsExactly("amq.fanout", "own");
            }
        }
    }

    @Test
    void recoveringAnExchangesDeletionLeavesTheNextOneItsHistory(@TempDir Path killed) throws Exception {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect();
            for (String body : List.of("first", "second")) {
                peer.topology.deleteExchange("x", false);
                peer.topology.declareExchange("x", "fanout", true, false, false, NONE);
                peer.publish("x", "", body).sync();
            }
            rig.engine.declareExchange("own", ExchangeType.FANOUT);
            peer.publish("own", "", "deleted by a client").sync();
            rig.journal.sync(); // a confirm does not say that a transient message is written
            peer.topology.deleteExchange("own", false);
            peer.sync();
            rig.copyAsIfKilled(killed);
        }
        try (Rig rig = Rig.on(killed)) {
            rig.engine.declareExchange("own", ExchangeType.FANOUT);
            assertThat(replay(rig.connect().queue("q").bind("q", "x", "").bind("q", "own", ""), "first"))
                    .containsExactly("second");
        }
    }

    @Test
    void aTransientExchangeCostsNoRecord() throws InterruptedException {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("q");
            peer.sync();
            peer.topology.declareExchange("x", "fanout", false, false, false, NONE);
            assertThat(peer.client.awaitsSync()).isFalse();
            peer.publish("x", "", "a").sync();
            rig.journal.sync();
            assertThat(JournalAccess.of(rig.journal).table(TableName.EXCHANGES).read())
                    .isEmpty();
        }
    }

    private static void publish(Engine engine, String host, String exchange, String body) {
        engine.publisher(engine.virtualHost(host).declareExchange(exchange, ExchangeType.FANOUT))
                .publish("", body.getBytes(UTF_8));
    }

    @Test
    void replayNeedsAJournal() {
        try (Rig rig = Rig.inMemory()) {
            assertRefused(
                    PRECONDITION_FAILED,
                    "no journal",
                    () -> rig.connect().queue("q").consumeFrom("q", "first"));
        }
    }

    /** Returns all that comes before a live message. */
    static List<String> replay(Peer peer, Object offset) {
        Inbox inbox = peer.consumeFrom("q", offset);
        peer.send("q", "end");
        List<String> bodies = inbox.await(1);
        while (!bodies.contains("end")) {
            bodies = inbox.await(bodies.size() + 1);
        }
        inbox.consumer.cancel();
        peer.session.ack(0, Span.SESSION);
        return bodies.subList(0, bodies.size() - 1);
    }

    /** Returns a time that parts what has been published from what will be, even on a clock that ticks in milliseconds. */
    private static Instant instantAfterAll(Peer peer) {
        peer.sync();
        Instant between = Instant.now().plusMillis(5);
        while (Instant.now().isBefore(between.plusMillis(5))) {
            Thread.onSpinWait();
        }
        return between;
    }
}
