package io.turnout.broker;

import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.broker.assembly.RunningBroker;
import io.turnout.broker.spi.BrokerSettings;
import io.turnout.engine.Engine;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Publisher;
import io.turnout.engine.properties.FieldTable;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Recovers from records written out by hand after {@code docs/queue-records.md}. Every later release must still read them. */
class RecordFormatTest {
    @TempDir
    Path directory;

    @Test
    void versionOneIsRead() {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            Publisher publisher = engine.publisher();
            Stream.of("zero", "one", "two", "three").forEach(body -> publisher.publish("k", body.getBytes(UTF_8)));
            try (RecordLog log = ((JournalAccess) journal).openRecordLog(() -> {})) {
                log.hold(0, 0);
                byte[] none = {};
                define(log, 1, Map.of("kind", "exchange", "vhost", "/", "name", "x", "type", "fanout"));
                define(
                        log,
                        2,
                        Map.of("kind", "queue", "vhost", "/", "name", "q", "auto-delete", false, "arguments", none));
                define(
                        log,
                        3,
                        Map.of(
                                "kind",
                                "binding",
                                "vhost",
                                "/",
                                "name",
                                "q",
                                "destination-kind",
                                "queue",
                                "source",
                                "x",
                                "pattern",
                                "",
                                "arguments",
                                none));
                define(log, 4, Map.of("kind", "queue", "vhost", "/", "name", "deleted", "arguments", none));
                define(log, 4, Map.of());
                // Queue 2, priority 0: positions 0 to 3 hold events 0 to 3, and the last expired in 1970.
                append(log, RecordKind.ENQUEUE, "0102 07 04 00 00 00  00  00  40 02");
                // Position 1 is removed.
                append(log, RecordKind.ACK, "0103 01 04 00");
                // Event 2 is copied forward, here with other bytes, and position 2 moves to the copy.
                long ticket = append(
                        log,
                        RecordKind.MESSAGE,
                        "0104 0000000000000002 0000000000000000 00000000 00000004 01 01 78 6b 636f7079");
                append(log, RecordKind.ENQUEUE, "0102 0f 04 00 04 %02x".formatted(2 * ticket));
            }
        }
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().publish("x", "", "live");
            assertThat(peer.drainItems("q"))
                    .extracting(item -> item.exchange() + " " + item.body() + " " + item.redelivered())
                    .containsExactly("amq.topic zero true", "x copy true", "x live false");
            assertThat(peer.has("deleted")).isFalse();
        }
    }

    @Test
    void deadEntriesAndMovesAreRead() {
        byte[] arguments = FieldTable.encode(Map.of(
                "x-queue-type", "quorum",
                "x-overflow", "reject-publish",
                "x-dead-letter-strategy", "at-least-once",
                "x-dead-letter-exchange", "",
                "x-dead-letter-routing-key", "dead"));
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            Stream.of("zero", "one", "two").forEach(body -> engine.publisher().publish("k", body.getBytes(UTF_8)));
            try (RecordLog log = ((JournalAccess) journal).openRecordLog(() -> {})) {
                log.hold(0, 0);
                define(log, 1, Map.of("kind", "queue", "vhost", "/", "name", "q", "arguments", arguments));
                define(log, 2, Map.of("kind", "queue", "vhost", "/", "name", "dead", "arguments", new byte[0]));
                append(log, RecordKind.ENQUEUE, "0102 07 02 00 00 00  00  00");
                // Position 1 was rejected after two requeues.
                append(log, RecordKind.ACK, "0106 01 02 00 04 02");
                // Event 0 enters queue 2 and leaves queue 1.
                append(log, RecordKind.ENQUEUE, "0107 00000007 0102 07 04 00 00 00  00000006 0103 03 02 00 00");
            }
        }
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect();
            Inbox dead = peer.consumeNoAck("dead");
            assertThat(dead.await(2)).containsExactly("zero", "one");
            assertThat(dead.last().headers().get("x-first-death-reason")).hasToString("rejected");
            assertThat(peer.drain("q")).containsExactly("two");
        }
    }

    @Test
    void theStartsOfHistoriesInFormat1AreHonouredAndThenForgotten() {
        List<String> names = List.of("ended", "open", "spared", "folded", "declared");
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            for (int round = 0; round < 3; round++) { // of five sequences each
                for (String name : names) {
                    engine.publisher(engine.declareExchange(name, ExchangeType.FANOUT))
                            .publish("", (name + round).getBytes(UTF_8));
                }
            }
            try (RecordLog log = JournalAccess.of(journal).openRecordLog(() -> {})) {
                define(log, 1, start("history", "/", "ended", 10));
                define(log, 2, start("history", "/", "open", Long.MAX_VALUE));
                define(log, 3, start("history", "/", "spared", 0));
                define(log, 4, start("horizon", "", "", 5));
                Map<String, Object> declared = new HashMap<>(start("exchange", "/", "declared", 10));
                declared.put("type", "fanout");
                define(log, 5, declared);
            }
        }
        for (int run = 0; run < 2; run++) {
            try (Rig rig = Rig.on(directory)) {
                Peer peer = rig.connect().queue("q");
                for (String name : names) {
                    rig.engine.declareExchange(name, ExchangeType.FANOUT);
                    peer.bind("q", name, "");
                }
                assertThat(ReplayTest.replay(peer, "first"))
                        .containsExactly("spared0", "spared1", "folded1", "ended2", "spared2", "folded2", "declared2");
            }
        }
        try (Engine engine = Engine.start();
                RecordLog log =
                        JournalAccess.of(Journal.attach(engine, directory)).openRecordLog(() -> {})) {
            log.recover((kind, ticket, afterSequence, payload) ->
                    assertThat(payload.toString()).doesNotContain("history", "horizon"));
        }
    }

    private static Map<String, Object> start(String kind, String host, String name, long sequence) {
        return Map.of("kind", kind, "vhost", host, "name", name, "first-sequence", sequence);
    }

    @Test
    void aLaterVersionIsRefusedAndLeftAsItIs() {
        try (Engine engine = Engine.start();
                RecordLog log = ((JournalAccess) Journal.attach(engine, directory)).openRecordLog(() -> {})) {
            append(log, RecordKind.TOPOLOGY, "0201");
        }
        for (int attempt = 0; attempt < 2; attempt++) {
            try (Engine engine = Engine.start()) {
                BrokerSettings settings = new BrokerSettings(
                        Journal.attach(engine, directory),
                        Users.of(),
                        List.of(),
                        List.of(),
                        Rig.budgetFor(Rig.MEMORY),
                        InstantSource.system(),
                        Map.of());
                assertThatThrownBy(() -> RunningBroker.open(engine, settings, () -> {}))
                        .hasMessageContaining("version 2");
            }
        }
    }

    @Test
    void aQueueStoredWithArgumentsThatAreRefusedOpensAndMayBeDeclaredWithOrWithoutThem() {
        Map<String, ?> stored = Map.of(
                "x-max-length", 1, "x-delayed-retry-type", "all", "x-delayed-retry-min", 5, "x-consumer-timeout", "1h");
        try (Engine engine = Engine.start();
                RecordLog log = ((JournalAccess) Journal.attach(engine, directory)).openRecordLog(() -> {})) {
            define(log, 1, Map.of("kind", "queue", "vhost", "/", "name", "q", "arguments", FieldTable.encode(stored)));
        }

        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().send("q", "a", "b");
            assertThat(peer.drain("q")).containsExactly("b");

            peer.queue("q", stored).queue("q", Map.of("x-max-length", 1));
            Peer.assertRefused(
                    PRECONDITION_FAILED,
                    "x-delayed-retry-type",
                    () -> peer.queue("q", Map.of("x-max-length", 1, "x-delayed-retry-type", "failed")));
            Peer.assertRefused(PRECONDITION_FAILED, "invalid arg", () -> peer.queue("new", stored));
        }
    }

    private static void define(RecordLog log, long id, Map<String, ?> table) {
        append(
                log,
                RecordKind.TOPOLOGY,
                "0101%016x".formatted(id) + HexFormat.of().formatHex(FieldTable.encode(table)));
    }

    private static long append(RecordLog log, RecordKind kind, String hex) {
        byte[] payload = HexFormat.of().parseHex(hex.replace(" ", ""));
        return log.append(kind, RecordLog.NONE, payload, 0, payload.length);
    }
}
