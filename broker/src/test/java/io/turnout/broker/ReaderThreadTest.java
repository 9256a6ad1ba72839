package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.assembly.RunningBroker;
import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Fetched;
import io.turnout.broker.spi.Span;
import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.JournalAccess;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test's thread is the event loop. It must never touch a file, and queues must stay right while a read is under way. */
class ReaderThreadTest {
    private static final int LIMIT = 256 << 10;
    private static final int COUNT = 10_000;
    private static final String READER = "turnout-reader";

    private final Thread loop = Thread.currentThread();
    private final Set<String> journalReaders = ConcurrentHashMap.newKeySet();
    private volatile CountDownLatch disk = new CountDownLatch(0);
    private volatile boolean hanging;
    private Rig rig;
    private Peer peer;

    @TempDir
    Path directory;

    @AfterEach
    void close() {
        disk.countDown();
        rig.close();
    }

    /** The journal is mapped, so its cursors are watched. The index has file calls, which the flight recorder sees. */
    @Test
    void onlyTheReaderThreadTouchesTheJournalAndTheIndex(@TempDir Path scratch) throws IOException {
        open(LIMIT);
        Path events = scratch.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            List.of("jdk.FileRead", "jdk.FileWrite", "jdk.FileForce")
                    .forEach(event -> recording.enable(event).withoutThreshold().withoutStackTrace());
            recording.start();
            useEveryKindOfRead();
            recording.dump(events);
        }
        assertThat(journalReaders).containsExactly(READER);
        List<String> calls = RecordingFile.readAllEvents(events).stream()
                .filter(event -> String.valueOf(event.getString("path")).startsWith(directory.toString()))
                .map(event -> event.getThread().getJavaName() + " "
                        + event.getEventType().getName())
                .distinct()
                .toList();
        assertThat(calls)
                .contains(READER + " jdk.FileRead", READER + " jdk.FileWrite")
                .noneMatch(call -> call.startsWith(loop.getName() + " "));
    }

    @Test
    void othersAreServedWhileTheDiskHangs() {
        open(LIMIT);
        peer.queue("backlog").queue("got").queue("stream", Map.of("x-queue-type", "stream"));
        peer.queue("expiring", Map.of("x-message-ttl", 1000, "x-dead-letter-exchange", "amq.direct"));
        peer.queue("dead").bind("dead", "amq.direct", "k");
        fanOut("backlog", "got", "stream", "expiring");
        peer.queue("late").bind("late", "amq.fanout", "");
        Peer bystander = rig.connect().queue("live");
        Inbox live = bystander.consumeNoAck("live");

        hang();
        List<Inbox> readers = List.of(
                peer.consumeNoAck("backlog"),
                peer.consume("stream", Peer.from("first").withPrefetch(100)),
                peer.consumeFrom("late", "first"),
                peer.consumeNoAck("dead"));
        rig.advance(1000);
        rig.until(() -> hanging);
        for (int i = 1; i <= 100; i++) {
            int sent = i;
            bystander.send("live", Peer.persistent(), "hello").sync();
            rig.until(() -> live.items.size() == sent);
        }
        assertThat(peer.session.get("got", true, new Inbox(rig))).isEqualTo(Fetched.NOT_YET);
        assertThat(readers).allMatch(inbox -> inbox.items.isEmpty());

        disk.countDown();
        readers.forEach(inbox -> assertThat(awaitAll(inbox)).isEqualTo(numbers(0, COUNT)));
        assertThat(peer.drain("got")).isEqualTo(numbers(0, COUNT));
    }

    @Test
    void aPurgeAndADeletionDuringAReadLeaveNothingBehind() {
        open(LIMIT);
        peer.queue("purged").queue("deleted");
        fanOut("purged", "deleted");
        hang();
        Inbox purged = peer.consumeNoAck("purged");
        Inbox deleted = peer.consumeNoAck("deleted");
        rig.until(() -> hanging);

        assertThat(peer.topology.purgeQueue("purged")).isEqualTo(COUNT);
        peer.topology.deleteQueue("deleted", false, false);
        Inbox successor = peer.queue("deleted").send("deleted", "new").consumeNoAck("deleted");
        peer.send("purged", "after");
        disk.countDown();

        assertThat(purged.await(1)).containsExactly("after");
        assertThat(successor.await(1)).containsExactly("new");
        assertThat(deleted.items).isEmpty();
        peer.topology.purgeQueue("ballast");
        rig.until(() -> rig.broker.administration().totals().memoryBytes() == 0);
    }

    @Test
    void aRequeueAndAHigherPriorityDuringAReadGoFirst() {
        open(LIMIT);
        peer.queue("q", Map.of("x-max-priority", 1));
        fanOut("q");
        Inbox.Item first = peer.get("q");
        rig.settle();
        hang();
        Inbox inbox = peer.consumeNoAck("q");
        rig.until(() -> hanging && !rig.broker.poll());

        int delivered = inbox.items.size();
        peer.send("q", Peer.properties().priority(1), "urgent").sync();
        peer.session.reject(first.tag(), Span.ONE, true);
        disk.countDown();

        List<String> expected = new ArrayList<>(numbers(1, COUNT));
        expected.addAll(delivered, List.of("urgent", "0"));
        assertThat(inbox.await(COUNT + 1)).isEqualTo(expected);
    }

    @Test
    void messagesLargerThanAllMemoryForReadingAheadReachEveryReaderInTurn() {
        open(LIMIT);
        peer.queue("s", Map.of("x-queue-type", "stream"));
        List<String> bodies = IntStream.range(0, 12)
                .mapToObj(i -> i + "x".repeat(i % 3 == 0 ? 0 : LIMIT))
                .toList();
        bodies.forEach(body -> peer.send("s", body).sync());
        List<Inbox> inboxes = IntStream.range(0, 8)
                .mapToObj(i -> rig.connect().consume("s", Peer.from("first").withPrefetch(100)))
                .toList();

        rig.until(() -> inboxes.stream().anyMatch(inbox -> inbox.items.size() == bodies.size()));
        assertThat(inboxes).allMatch(inbox -> inbox.items.size() >= bodies.size() / 2);
        inboxes.forEach(
                inbox -> assertThat(inbox.await(bodies.size()).equals(bodies)).isTrue());
    }

    @Test
    void interleavedBacklogsReadTheJournalAFewTimesBetweenThem() {
        int queues = 200;
        int each = 200;
        long[] passed = {0};
        rig = Rig.of(
                engine -> Proxies.withEventCursors(Journal.attach(engine, directory), real -> {
                    long[] last = {0};
                    return (proxy, method, arguments) -> {
                        if (method.getName().equals("read")) {
                            passed[0] += Math.min(queues, Math.abs((long) arguments[0] - last[0]));
                            last[0] = (long) arguments[0];
                        }
                        return watching(real).invoke(proxy, method, arguments);
                    };
                }),
                Rig.MEMORY);
        peer = rig.connect();
        IntStream.range(0, queues).forEach(queue -> peer.queue("s" + queue, Map.of("x-queue-type", "stream")));
        for (int i = 0; i < queues * each; i++) {
            peer.send("s" + i % queues, String.valueOf(i / queues));
            rig.until(rig.broker::hasRoom);
        }
        peer.sync();
        hang();
        List<Inbox> inboxes = IntStream.range(0, queues)
                .mapToObj(queue -> peer.consume("s" + queue, Peer.from("first").withPrefetch(each)))
                .toList();
        rig.until(() -> hanging && !rig.broker.poll());
        disk.countDown();

        inboxes.forEach(inbox -> assertThat(inbox.await(each)).isEqualTo(numbers(0, each)));
        assertThat(passed[0] / queues / each).as("passes over the journal").isLessThan(queues / 4);
    }

    private void useEveryKindOfRead() {
        peer.queue("backlog").queue("got").queue("picked").queue("stream", Map.of("x-queue-type", "stream"));
        peer.queue("expiring", Map.of("x-message-ttl", 1000, "x-dead-letter-exchange", "amq.direct"));
        peer.queue("bounded", Map.of("x-max-length", COUNT / 2));
        peer.queue("dead").bind("dead", "amq.direct", "k");
        fanOut("backlog", "got", "picked", "stream", "expiring", "bounded");
        peer.queue("late").bind("late", "amq.fanout", "").queue("last").bind("last", "amq.fanout", "");
        List<String> all = numbers(0, COUNT);

        assertThat(peer.consumeNoAck("backlog").await(COUNT)).isEqualTo(all);
        assertThat(peer.drain("got")).isEqualTo(all);
        assertThat(peer.drain("bounded")).isEqualTo(numbers(COUNT / 2, COUNT));
        assertThat(awaitAll(peer.consumeFrom("late", "first"))).isEqualTo(all);
        assertThat(peer.consumeFrom("last", "last").await(1)).isEqualTo(numbers(COUNT - 1, COUNT));
        assertThat(awaitAll(peer.consume("stream", Peer.from("1h").withPrefetch(100))))
                .isEqualTo(all);
        assertThat(peer.consume("picked", picking(body -> body.endsWith("000"))).await(9))
                .hasSize(9);
        rig.advance(1000);
        assertThat(peer.consumeNoAck("dead").await(COUNT)).isEqualTo(all);

        // A short disk has the one message that is left copied forward, and a checkpoint written.
        List.of("picked", "stream", "ballast").forEach(queue -> peer.topology.deleteQueue(queue, false, false));
        peer.send("backlog", "after").send("got", Peer.persistent(), "kept").sync();
        long last = rig.journal.writtenSequence();
        rig.journal.setMinFreeBytes(Long.MAX_VALUE);
        rig.until(() -> {
            rig.advance(10);
            return JournalAccess.of(rig.journal).firstSequence() > last;
        });
        assertThat(peer.drain("got")).containsExactly("kept");
    }

    private List<String> awaitAll(Inbox inbox) {
        rig.until(() -> {
            peer.session.ack(0, Span.SESSION);
            return inbox.items.size() >= COUNT;
        });
        return inbox.bodies();
    }

    private static ConsumerOptions picking(Predicate<String> bodies) {
        return ConsumerOptions.of(true, false, Peer.NONE)
                .withFilter(delivery -> bodies.test(delivery.body().toString()), false);
    }

    /** Opens a broker whose memory for messages is taken, so that all that follow are in the journal alone. */
    private void open(int limit) {
        rig = Rig.of(this::attach, limit);
        peer = rig.connect().queue("ballast").send("ballast", "x".repeat(limit / 2));
        peer.sync();
    }

    private Journal attach(Engine engine) {
        Journal journal = Journal.builder(directory).retainBytes(1L << 30).attach(engine);
        return Proxies.withRecordCursors(Proxies.withEventCursors(journal, this::watching), this::watching);
    }

    private InvocationHandler watching(Object cursor) {
        return (proxy, method, arguments) -> {
            journalReaders.add(Thread.currentThread().getName());
            if (disk.getCount() > 0 && !method.getName().equals("close")) {
                assertThat(Thread.currentThread()).isNotSameAs(loop);
                hanging = true;
                assertThat(disk.await(1, TimeUnit.MINUTES)).isTrue();
            }
            try {
                return method.invoke(cursor, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
    }

    private void hang() {
        rig.until(() -> !((RunningBroker) rig.broker).isReading());
        disk = new CountDownLatch(1);
    }

    private void fanOut(String... queues) {
        List.of(queues).forEach(queue -> peer.bind(queue, "amq.fanout", ""));
        for (int i = 0; i < COUNT; i++) {
            peer.publish("amq.fanout", "k", String.valueOf(i));
            if (i % 100 == 0) {
                rig.settle();
            }
        }
        peer.sync();
    }

    private static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(String::valueOf).toList();
    }
}
