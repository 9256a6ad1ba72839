package io.turnout.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailureTest {
    @TempDir
    Path directory;

    /** Returns a journal whose first sync will fail, since an interrupt closes the file under it. */
    private Journal doomed(Engine engine) throws IOException {
        Journal journal =
                Journal.builder(directory).syncInterval(Duration.ofDays(1)).attach(engine);
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("turnout-journal-sync"))
                .forEach(Thread::interrupt);
        return journal;
    }

    @Test
    void aFailedSyncHoldsBackPublishersButNotTheEnginesClose() throws IOException {
        Engine engine = Engine.builder().ringSize(64).start();
        Journal journal = doomed(engine);
        assertThatThrownBy(() -> journal.awaitSynced(Samples.publish(engine, 1, 1)))
                .hasMessageContaining("will not reach the disk");
        assertThat(journal.whenFailed().join()).hasMessageContaining("cannot write the journal");

        Publisher publisher = engine.publisher();
        Samples.await(() -> !publisher.tryPublish("more", new byte[0]));
        assertThatThrownBy(engine::close).hasMessageContaining("on disk only up to sequence -1");
    }

    @Test
    void whoeverHearsOfAFailureMayCloseTheJournal() throws IOException {
        try (Engine engine = Engine.start()) {
            Journal journal = doomed(engine);
            CompletableFuture<Void> closed = journal.whenFailed().thenRun(journal::close);
            assertThatThrownBy(() -> journal.awaitSynced(Samples.publish(engine, 1, 1)))
                    .isInstanceOf(JournalException.class);
            assertThatThrownBy(closed::join).hasMessageContaining("on disk only up to sequence -1");
        }
    }

    @Test
    void refusesAnEngineThatPublishesWhileItAttaches() {
        try (Engine engine = Engine.builder().ringSize(64).start()) {
            InstantSource publishing = () -> Instant.ofEpochMilli(Samples.publish(engine, 1, 1));
            JournalBuilder options = Journal.builder(directory).clock(publishing.withZone(ZoneOffset.UTC));
            assertThatThrownBy(() -> options.attach(engine)).hasMessageContaining("while the journal was being");
            assertThat(Samples.publish(engine, 1000, 1)).isGreaterThan(999);
        }
    }
}
