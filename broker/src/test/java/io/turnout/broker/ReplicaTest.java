package io.turnout.broker;

import static io.turnout.broker.Peer.NONE;
import static io.turnout.broker.Peer.persistent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.broker.assembly.RunningBroker;
import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.QueueInfo;
import io.turnout.broker.spi.Span;
import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Feeds a second broker the records of a live one, in the order in which they are written. */
class ReplicaTest {
    private static final List<String> HOSTS = List.of("/", "other");
    private static final List<String> QUEUES = List.of("q0", "q1", "q2", "q3", "q4");
    private static final List<String> EXCHANGES = List.of("x0", "x1", "x2", "amq.topic");
    private static final List<Map<String, ?>> ARGUMENTS = List.of(
            NONE,
            Map.of("x-max-priority", 3),
            Map.of("x-max-length", 7, "x-dead-letter-exchange", "amq.topic"),
            Map.of("x-max-length-bytes", 40, "x-overflow", "reject-publish"),
            Map.of("x-message-ttl", 60_000, "x-dead-letter-exchange", "x0", "x-dead-letter-routing-key", "k0"),
            Map.of("x-queue-type", "quorum", "x-delivery-limit", 3),
            Map.of(
                    "x-queue-type",
                    "quorum",
                    "x-dead-letter-exchange",
                    "x1",
                    "x-dead-letter-strategy",
                    "at-least-once",
                    "x-overflow",
                    "reject-publish"),
            Map.of("x-queue-type", "stream", "x-max-length-bytes", 60));

    @TempDir
    Path directory;

    private final ArrayDeque<byte[]> records = new ArrayDeque<>();
    private final Map<String, Peer> peers = new HashMap<>();
    private RecordLog writerLog;
    private long lastTicket;
    private boolean checkpointWanted;
    private int checkpointParts;
    private int published;

    static IntStream seeds() {
        return IntStream.range(0, Boolean.getBoolean("turnout.long") ? 200 : 6);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aReplicaHasWhatTheWriterHasAfterEachStepAndServesItAfterATakeover(int seed) {
        Random random = new Random(seed);
        try (Rig writer = writer();
                Rig replica = replicaOf(writer)) {
            for (int step = 0; step < 1500; step++) {
                try {
                    act(writer, random);
                } catch (BrokerException refused) {
                    // Steps are drawn blindly, so some name what does not exist or declare it in another way.
                }
                checkpointWanted |= random.nextInt(40) == 0;
                feed(writer, replica);
                assertThat(describe(replica)).as("step %d", step).isEqualTo(describe(writer));
            }
            peers.values().forEach(peer -> peer.client.close());
            assertThat(checkpointParts).isPositive();
            assertServesTheSame(writer, replica);
        }
    }

    @Test
    void aLongCheckpointPassesByWhileItsEntriesChange() {
        try (Rig writer = writer();
                Rig replica = replicaOf(writer)) {
            Peer peer = writer.connect().queue("q0", Map.of("x-queue-type", "quorum"));
            IntStream.range(0, 20_000).forEach(i -> peer.send("q0", "m" + i));
            peer.session.reject(peer.get("q0").tag(), Span.ONE, true);
            feed(writer, replica);
            Inbox inbox = peer.consume("q0", 100);
            inbox.await(100);
            checkpointParts = 0;
            checkpointWanted = true;
            for (int turn = 0; turn < 20; turn++) {
                writer.broker.poll();
                peer.session.reject(0, Span.SESSION, turn % 2 == 0);
                peer.send("q0", "late" + turn);
            }
            peer.client.close();
            feed(writer, replica);
            assertThat(checkpointParts).isGreaterThan(2);
            assertServesTheSame(writer, replica);
        }
    }

    @Test
    void onlyACleanStopTellsAReplicaWhatHasNotBeenDelivered() {
        for (boolean clean : List.of(true, false)) {
            try (Rig writer = writer();
                    Rig replica = replicaOf(writer)) {
                Peer peer = writer.connect().queue("q" + clean).send("q" + clean, persistent(), "held", "ready");
                peer.get("q" + clean);
                peer.sync();
                feed(writer, replica);
                if (clean) {
                    writer.stopBroker();
                    applyWaiting(replica);
                }
                ((RunningBroker) replica.broker).takeOver();
                assertThat(replica.connect().drainItems("q" + clean))
                        .extracting(item -> item.body() + " " + item.redelivered())
                        .containsExactly("held true", "ready " + !clean);
            }
            records.clear();
        }
    }

    @Test
    void aReplicaDecidesNothingUntilItTakesOver() {
        try (Rig writer = writer();
                Rig replica = replicaOf(writer)) {
            Peer peer = writer.connect()
                    .queue("mortal", Map.of("x-message-ttl", 1000))
                    .queue("leased", Map.of("x-expires", 1000))
                    .bind("leased", "amq.topic", "k");
            peer.send("mortal", persistent(), "a").sync();
            feed(writer, replica);
            replica.engine.publisher().publish("k", new byte[0]);
            replica.advance(5000);
            replica.broker.poll();
            assertThat(describe(replica)).isEqualTo(describe(writer));
            assertThatThrownBy(replica::connect).hasMessageContaining("replica");

            RunningBroker broker = (RunningBroker) replica.broker;
            broker.takeOver();
            replica.settle();
            Administration administration = broker.administration();
            assertThat(administration.queues("/").toList())
                    .extracting(queue -> queue.name() + " " + queue.ready())
                    .containsExactlyInAnyOrder("mortal 0", "leased 0");
            replica.pass(1000);
            assertThat(administration.queue("/", "leased")).isNull();
            assertThatThrownBy(() -> broker.apply(new Slice())).hasMessageContaining("writer");
        }
    }

    @Test
    void recordsThatAreUndoneLeaveTheApplicationsEngineAsItWas() {
        try (Rig writer = writer();
                Rig replica = replicaOf(writer)) {
            replica.engine.declareExchange("own", ExchangeType.FANOUT);
            Peer peer = writer.connect();
            peer.topology.declareExchange(
                    "own", "fanout", true, false, false, Map.of("alternate-exchange", "amq.fanout"));
            peer.topology.bindExchange("amq.fanout", "own", "", NONE);
            peer.topology.deleteExchange("own", false);
            writer.engine.virtualHost("gone");
            new Peer(writer, User.guest(), "gone").queue("q");
            writer.broker.administration().deleteVirtualHost("gone");
            peer.queue("q").bind("q", "amq.fanout", "");
            feed(writer, replica);

            ((RunningBroker) replica.broker).takeOver();
            assertThat(replica.broker.virtualHosts()).containsExactly("/");
            assertThat(replica.connect().publish("own", "", "unrouted").depth("q"))
                    .isZero();
        }
    }

    private void act(Rig writer, Random random) {
        String host = HOSTS.get(random.nextInt(4) == 0 ? 1 : 0);
        writer.engine.virtualHost(host);
        Peer peer = peers.computeIfAbsent(host, name -> new Peer(writer, User.guest(), name));
        String queue = pick(QUEUES, random);
        String exchange = pick(EXCHANGES, random);
        String key = "k" + random.nextInt(2);
        PropertiesBuilder properties = persistent().priority(random.nextInt(4));
        switch (random.nextInt(random.nextInt(8) == 0 ? 20 : 12)) {
            case 0 -> peer.queue(queue, pick(ARGUMENTS, random));
            case 1 ->
                peer.topology.declareExchange(
                        exchange,
                        pick(List.of("direct", "topic", "fanout"), random),
                        true,
                        random.nextInt(4) == 0,
                        false,
                        random.nextBoolean() ? NONE : Map.of("alternate-exchange", "amq.topic"));
            case 2 -> peer.bind(queue, exchange, key);
            case 3, 4, 5 -> peer.send(queue, properties, "m" + published++, "m" + published++);
            case 6 -> Peer.publish(peer.session, exchange, key, properties, "m" + published++, 0);
            case 7 -> {
                properties.header("BCC", List.of("k1")).expiration("90000000");
                Peer.publish(peer.session, exchange, key, properties, "m" + published++, 0);
            }
            case 8, 9 -> peer.get(queue);
            case 10 -> peer.session.ack(0, Span.SESSION);
            case 11 -> peer.session.reject(0, Span.SESSION, random.nextBoolean());
            case 12 -> peer.topology.bindExchange(pick(EXCHANGES, random), exchange, key, NONE);
            case 13 -> peer.topology.unbindExchange(pick(EXCHANGES, random), exchange, key, NONE);
            case 14 -> peer.topology.unbindQueue(queue, exchange, key, NONE);
            case 15 -> peer.topology.deleteQueue(queue, false, false);
            case 16 -> peer.topology.deleteExchange(exchange, false);
            case 17 -> peer.topology.purgeQueue(queue);
            case 18 -> writer.pass(20_000);
            default -> {
                if (!host.equals("/")) {
                    writer.broker.administration().deleteVirtualHost(host);
                    peers.remove(host).client.close();
                }
            }
        }
    }

    private void assertServesTheSame(Rig writer, Rig replica) {
        feed(writer, replica);
        long last = EngineAccess.of(writer.engine).lastSequence();
        writer.until(() ->
                JournalAccess.of(writer.journal).writtenSequence() >= last && writerLog.writtenTicket() >= lastTicket);
        replica.advance(writer.nowMillis() - replica.nowMillis());
        ((RunningBroker) replica.broker).takeOver();
        replica.settle();
        assertThat(describe(replica)).isEqualTo(describe(writer));
        List<String> served = drain(replica);
        List<String> wanted = drain(writer);
        for (int i = 0; i < Math.min(served.size(), wanted.size()); i++) { // one at a time, for a short report
            assertThat(served.get(i)).isEqualTo(wanted.get(i));
        }
        assertThat(served.size()).isEqualTo(wanted.size());
    }

    /** Lists where each exchange routes, and the messages of every queue. */
    private static List<String> drain(Rig rig) {
        List<String> lines = new ArrayList<>();
        for (String host : HOSTS) {
            for (Exchange exchange : rig.engine.virtualHost(host).exchanges()) {
                exchange.explain("k0", NONE).forEach(binding -> lines.add(host + " " + exchange + ": " + binding));
            }
        }
        lines.sort(null);
        for (String host : HOSTS) {
            Peer peer = new Peer(rig, User.guest(), host);
            for (String name : QUEUES) {
                QueueInfo queue = rig.broker.administration().queue(host, name);
                if (queue != null) {
                    Inbox inbox =
                            queue.type().equals("stream") ? peer.consumeFrom(name, "first") : peer.consume(name, 0);
                    inbox.await((int) queue.ready());
                    inbox.items.forEach(item -> lines.add(name + " " + describe(item)));
                    inbox.consumer.cancel();
                }
            }
        }
        return lines;
    }

    /** After a takeover every message is marked as redelivered, which shows a count of 0 too. */
    private static String describe(Inbox.Item item) {
        Map<String, Object> headers = new TreeMap<>(item.headers());
        headers.remove("x-delivery-count", 0L);
        return "%s %s %s %d %s"
                .formatted(
                        item.body(),
                        item.exchange(),
                        item.key(),
                        item.properties().priority(),
                        headers);
    }

    /** A replica does not hear of deliveries, so to it an unacknowledged message is ready. */
    private static List<String> describe(Rig rig) {
        List<String> lines = new ArrayList<>();
        Administration administration = rig.broker.administration();
        for (String host : HOSTS) {
            for (QueueInfo queue : administration.queues(host).toList()) {
                long messages = queue.ready() + queue.unacked();
                lines.add("%s %s %s %d".formatted(host, queue.name(), new TreeMap<>(queue.arguments()), messages));
            }
            administration.exchanges(host).toList().stream()
                    .filter(exchange -> exchange.name().startsWith("x"))
                    .forEach(exchange -> lines.add("%s %s %s %b %s"
                            .formatted(
                                    host,
                                    exchange.name(),
                                    exchange.type(),
                                    exchange.autoDelete(),
                                    exchange.arguments())));
            administration.bindings(host).toList().forEach(binding -> lines.add(binding.toString()));
        }
        return lines.stream().sorted().toList();
    }

    private void feed(Rig writer, Rig replica) {
        writer.settle();
        applyWaiting(replica);
    }

    private void applyWaiting(Rig replica) {
        for (byte[] record; (record = records.poll()) != null; ) {
            ((RunningBroker) replica.broker).apply(Slice.of(record));
        }
    }

    private Rig writer() {
        return Rig.of(
                engine -> Proxies.withRecordLog(attach(engine), log -> (proxy, method, arguments) -> {
                    if (method.getName().equals("append")) {
                        int from = (int) arguments[3];
                        records.add(Arrays.copyOfRange((byte[]) arguments[2], from, from + (int) arguments[4]));
                        checkpointParts += arguments[0] == RecordKind.CHECKPOINT ? 1 : 0;
                        writerLog = (RecordLog) log;
                        lastTicket = (long) method.invoke(log, arguments);
                        return lastTicket;
                    } else if (method.getName().equals("checkpointDue")) {
                        boolean due = checkpointWanted;
                        checkpointWanted = false;
                        return due;
                    }
                    return method.invoke(log, arguments);
                }),
                Rig.MEMORY);
    }

    /** The replica reads messages from the writer's files, which stand for its own copy of them. */
    private Rig replicaOf(Rig writer) {
        Set<String> reads = Set.of("openEventCursor", "openRecordCursor", "writtenSequence");
        return Rig.replica(engine -> {
            Journal own = Proxies.withRecordLog(
                    attach(engine), log -> (proxy, method, arguments) -> switch (method.getName()) {
                        case "writtenTicket" -> Long.MAX_VALUE - 1;
                        case "committedSequence" -> Long.MAX_VALUE;
                        default -> method.invoke(log, arguments);
                    });
            return Proxies.journal((proxy, method, arguments) ->
                    method.invoke(reads.contains(method.getName()) ? writer.journal : own, arguments));
        });
    }

    private Journal attach(Engine engine) {
        try {
            return Journal.attach(engine, Files.createTempDirectory(directory, "journal"));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
