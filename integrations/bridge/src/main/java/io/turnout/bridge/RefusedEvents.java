package io.turnout.bridge;

import io.turnout.bus.Message;
import io.turnout.bus.spi.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;

/**
 * The outbound events that the broker will not take, which wait in the directory {@code NAME.refused}, a file for each,
 * so that later ones can go. One thread uses it.
 */
final class RefusedEvents {
    private static final int TRIES = 3;

    /**
     * How brokers word the refusals that would meet the next event too: the exchange is missing, the user may not write
     * to it, a queue is full, or the broker is in trouble. STOMP has no codes for these, and RabbitMQ's answer to a full
     * queue there is to hang up.
     */
    private static final Pattern NOT_THE_EVENTS_FAULT = Pattern.compile(
            "not.found|no exchange|cannot publish to internal|access.*refused|not authorized|refused the message"
                    + "|resource|internal.error|journal|is away|queue is full|broker closed the connection",
            Pattern.CASE_INSENSITIVE);

    private final Route route;
    private final RefusedFiles files;
    private final ErrorReporter errors;
    private long suspect = -1;
    private int refusals;

    RefusedEvents(Route route, Path journalDirectory) {
        this.route = route;
        files = new RefusedFiles(journalDirectory.resolve(route.name() + ".refused"));
        errors = new ErrorReporter(route);
    }

    /** Notes that an event failed when sent alone. Tells whether it has done so often enough, and is now on disk. */
    boolean keepIfHopeless(long sequence, Message message, Throwable failure) {
        String refusal = Failures.describe(failure);
        refusals = NOT_THE_EVENTS_FAULT.matcher(refusal).find() ? 0 : sequence == suspect ? refusals + 1 : 1;
        suspect = sequence;
        if (refusals < TRIES) {
            return false;
        }
        try {
            Path file = files.write(sequence, message, refusal);
            errors.report("has set event " + sequence + " aside in " + file + " until its next start", failure);
            return true;
        } catch (IOException e) {
            errors.report("cannot set event " + sequence + " aside in " + files.directory(), e);
            return false;
        }
    }

    /** Sends each kept event once more, oldest first, and deletes those that the broker takes. */
    void offerAgain(Confirms confirms) throws InterruptedException {
        for (Path file : files()) {
            if (!confirms.awaitBroker()) {
                return;
            }
            try {
                confirms.await(confirms.send(files.read(file, route.remoteExchange())));
                Files.delete(file);
            } catch (ExecutionException | IOException | RuntimeException e) {
                errors.report("still cannot send " + file, e);
            }
        }
    }

    private List<Path> files() {
        try {
            return files.files();
        } catch (IOException e) {
            errors.report("cannot read " + files.directory(), e);
            return List.of();
        }
    }
}
