package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Fetched;
import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import io.turnout.journal.JournalException;
import io.turnout.journal.spi.RecordLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real journal that can be made to report that it is behind, or has failed, as it does on a full or broken disk. */
class LaggingJournalTest {
    private static final int MEMORY = 1 << 20;

    private Rig rig;
    private Peer peer;
    private boolean behind = true;
    private JournalException failure;

    @BeforeEach
    void queueAMessageThatIsInTheJournalAlone(@TempDir Path directory) {
        rig = Rig.of(engine -> attach(engine, directory), MEMORY);
        peer = rig.connect().queue("q").queue("ballast");
        peer.send("ballast", "x".repeat(MEMORY / 2)).send("q", "a");
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aGetIsPutOffAndNeverToldThatTheQueueIsEmpty() {
        assertThat(peer.session.get("q", true, new Inbox(rig))).isEqualTo(Fetched.NOT_YET);
        behind = false;
        assertThat(peer.drain("q")).containsExactly("a");
    }

    @Test
    void nothingWaitsForAJournalThatHasFailed() {
        peer.sync();
        failure = new JournalException("the disk is broken");
        assertThat(peer.session.get("q", true, new Inbox(rig))).isEqualTo(Fetched.EMPTY);
        Inbox replay = peer.consumeFrom("q", "first");
        rig.until(() -> replay.cancelled);
    }

    @Test
    void aMessageWhoseFileCannotBeOpenedWaitsAndIsNotLost() throws IOException {
        assertThat(consumeWhileFilesAreRefused(() -> peer.consumeNoAck("q")).await(1))
                .containsExactly("a");
    }

    @Test
    void aReplayWhoseFileCannotBeOpenedWaitsToo() throws IOException {
        peer.publish("amq.topic", "k", "early").sync();
        peer.queue("late").bind("late", "amq.topic", "k");
        Inbox replay = consumeWhileFilesAreRefused(() -> peer.consumeFrom("late", "first"));
        assertThat(replay.await(1)).containsExactly("early");
    }

    private Inbox consumeWhileFilesAreRefused(Supplier<Inbox> consume) throws IOException {
        behind = false;
        peer.sync();
        Path run = rig.journal.directory().resolve("run-00000001");
        Path moved = Files.move(run, run.resolveSibling("moved"));
        Files.createFile(run); // "not a directory" stands for any refusal, such as for want of handles
        Inbox inbox = consume.get();
        assertThat(inbox.bodies()).isEmpty();
        assertThat(inbox.cancelled).isFalse();
        assertThat(peer.depth("q")).isOne();
        Files.delete(run);
        Files.move(moved, run);
        return inbox;
    }

    private Journal attach(Engine engine, Path directory) {
        Journal failing = Proxies.withRecordLog(
                Journal.attach(engine, directory),
                real -> (proxy, method, arguments) ->
                        method.getName().equals("failure") ? failure : method.invoke(real, arguments));
        return Proxies.journal(
                (proxy, method, arguments) -> behind && method.getName().equals("writtenSequence")
                        ? (Object) RecordLog.NONE
                        : method.invoke(failing, arguments));
    }
}
