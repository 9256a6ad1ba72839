package io.turnout.bridge;

import io.turnout.bus.Message;
import io.turnout.bus.spi.Failures;
import io.turnout.journal.Journal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** The inbound messages that the engine will not take, which wait in {@code NAME.refused-inbound}. Safe for any thread. */
final class RefusedMessages {
    private final Route route;
    private final Journal journal;
    private final RefusedFiles files;
    private final List<Path> fromEarlierRuns;
    private final AtomicLong lastNumber;

    RefusedMessages(Route route, Journal journal) {
        this.route = route;
        this.journal = journal;
        files = new RefusedFiles(journal.directory().resolve(route.name() + ".refused-inbound"));
        try {
            fromEarlierRuns = files.files();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        lastNumber = new AtomicLong(
                fromEarlierRuns.stream().mapToLong(RefusedFiles::numberOf).max().orElse(0));
    }

    /** Returns once the message is on disk. */
    void keep(Message message, IllegalArgumentException refusal) throws IOException {
        if (journal.isDiskShort()) {
            throw new IOException("the disk has no room to set it aside");
        }
        Path file = files.write(lastNumber.incrementAndGet(), message, Failures.describe(refusal));
        new ErrorReporter(route).report("has set " + message + " aside in " + file + " until its next start", refusal);
    }

    /** Publishes those of earlier runs, oldest first, and deletes each that the engine takes. */
    void offerAgain(LocalEnd local, CountDownLatch closing) {
        ErrorReporter errors = new ErrorReporter(route);
        for (Path file : fromEarlierRuns) {
            Intake intake = new Intake(route, local, message -> message, (message, refusal) -> {
                throw refusal;
            });
            try {
                List<Message> kept = List.of(files.read(file, route.remoteExchange()));
                while (intake.take(kept) == 0) {
                    if (closing.getCount() == 0) {
                        return;
                    }
                }
                Files.delete(file);
            } catch (IOException | InterruptedException | RuntimeException e) {
                errors.report("still cannot take in " + file, e);
            }
        }
    }
}
