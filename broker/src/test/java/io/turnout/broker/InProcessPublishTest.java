package io.turnout.broker;

import static io.turnout.broker.Peer.persistent;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.engine.Registration;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.JournalAccess;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A publisher in the broker's own process gets what a network one gets. */
class InProcessPublishTest {
    @TempDir
    Path directory;

    @Test
    void anEventIsNotSyncedBeforeItIsInItsQueue() throws Exception {
        try (Rig rig = Rig.on(directory)) {
            rig.connect().queue("q").sync();
            long sequence = publish(rig, "q", "a");

            assertThat(inBackground(() -> rig.journal.awaitSynced(sequence, Duration.ofMillis(300)))
                            .get())
                    .isFalse();
            assertThat(rig.journal.syncedSequence()).isLessThan(sequence);

            awaitSynced(rig, sequence);
            assertThat(rig.journal.syncedSequence()).isEqualTo(sequence);
        }
    }

    @Test
    void aSyncedEventIsInItsQueueAfterACrash(@TempDir Path crashed) throws Exception {
        try (Rig rig = Rig.on(directory)) {
            rig.connect().queue("q").sync();
            awaitSynced(rig, publish(rig, "q", "a"));
            rig.copyAsIfKilled(crashed);
        }
        try (Rig rig = Rig.on(crashed)) {
            assertThat(rig.connect().drain("q")).containsExactly("a");
        }
    }

    @Test
    void aRefusalIsToldBeforeTheSyncAndOnlyToPublishersInProcess() throws Exception {
        try (Rig rig = Rig.on(directory)) {
            Peer peer = rig.connect().queue("q", Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
            List<String> refused = new ArrayList<>();
            Registration registration = rig.engine.onRefusal((event, queue) -> refused.add(queue + ":" + event.body()));

            publish(rig, "q", "a");
            awaitSynced(rig, publish(rig, "q", "b"));
            assertThat(refused).containsExactly("q:b");

            peer.send("q", "from a client").sync();
            registration.close();
            awaitSynced(rig, publish(rig, "q", "c"));
            assertThat(refused).containsExactly("q:b");
            assertThat(peer.drain("q")).containsExactly("a");
        }
    }

    @Test
    void aPersistentEventIsNotSaidToBeSafeBeforeItsQueuesHaveAServer() throws InterruptedException {
        try (Rig rig = Rig.on(directory)) {
            rig.connect().queue("q").sync();
        }
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            journal.awaitSynced(engine.publisher().publish("started", new byte[1]));
            long early = engine.publisher(engine.exchange(""))
                    .draft("q")
                    .properties(persistent())
                    .publish(new byte[1]);
            assertThatThrownBy(() -> journal.awaitSynced(early)).hasMessageContaining("server was not running");
        }
    }

    @Test
    void theServersOwnThreadCannotWaitForItself() {
        try (Rig rig = Rig.on(directory)) {
            rig.settle();
            long sequence = publish(rig, "q", "a");
            assertThatThrownBy(() -> rig.journal.awaitSynced(sequence))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("server's own thread");
        }
    }

    @Test
    void aJournalThatWrapsAnotherIsRefused() {
        assertThatThrownBy(() -> Rig.of(engine -> wrap(Journal.attach(engine, directory)), Rig.MEMORY)
                        .close())
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("Journal.attach");
    }

    @Test
    void theJournalOfAnotherEngineIsRefused() {
        try (Engine other = Engine.start()) {
            assertThatThrownBy(() -> Rig.of(engine -> Journal.attach(other, directory), Rig.MEMORY)
                            .close())
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("another engine");
        }
    }

    @Test
    void theJournalKnowsWhenItsQueuesHaveNoServer() {
        try (Rig rig = Rig.on(directory)) {
            rig.connect().queue("q").sync();
            assertThat(((JournalAccess) rig.journal).areQueuesOpenSince(0)).isTrue();
        }
        assertThat(areQueuesOpenWithoutAServer()).isFalse();

        try (Rig rig = Rig.on(directory)) {
            rig.connect().topology.deleteQueue("q", false, false);
        }
        assertThat(areQueuesOpenWithoutAServer()).isTrue();
    }

    private boolean areQueuesOpenWithoutAServer() {
        try (Engine engine = Engine.start()) {
            return ((JournalAccess) Journal.attach(engine, directory)).areQueuesOpenSince(0);
        }
    }

    private static Journal wrap(Journal real) {
        return (Journal) Proxy.newProxyInstance(
                Journal.class.getClassLoader(),
                new Class<?>[] {Journal.class},
                (proxy, method, arguments) -> method.invoke(real, arguments));
    }

    private static long publish(Rig rig, String queue, String body) {
        return rig.engine
                .publisher(rig.engine.exchange(""))
                .draft(queue)
                .properties(persistent())
                .publish(body.getBytes(UTF_8));
    }

    private static void awaitSynced(Rig rig, long sequence) throws Exception {
        FutureTask<Boolean> synced = inBackground(() -> rig.journal.awaitSynced(sequence, Duration.ofMinutes(1)));
        rig.until(synced::isDone);
        assertThat(synced.get()).isTrue();
    }

    private static FutureTask<Boolean> inBackground(Callable<Boolean> work) {
        FutureTask<Boolean> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }
}
