package io.turnout.bridge;

import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Json;
import io.turnout.bus.spi.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The outbound events that the broker will not take, which wait in the directory {@code NAME.refused}, a file for each,
 * so that later ones can go. One thread uses it.
 */
final class RefusedEvents {
    private static final int TRIES = 3;

    /**
     * How brokers word the refusals that would meet the next event too: the exchange is missing, the user may not write
     * to it, a queue is full, or the broker is in trouble. STOMP has no codes for these.
     */
    private static final Pattern NOT_THE_EVENTS_FAULT = Pattern.compile(
            "not.found|no exchange|cannot publish to internal|access.*refused|not authorized|refused the message"
                    + "|resource|internal.error|journal|is away",
            Pattern.CASE_INSENSITIVE);

    @SuppressWarnings("ArrayRecordComponent") // only written and read as JSON
    private record Kept(String key, String refusal, byte[] propertiesBase64, byte[] bodyBase64) {}

    private final Route route;
    private final Path directory;
    private final Complaints complaints;
    private long suspect = -1;
    private int refusals;

    RefusedEvents(Route route, Path journalDirectory) {
        this.route = route;
        directory = journalDirectory.resolve(route.name() + ".refused");
        complaints = new Complaints(route);
    }

    /** Notes that an event failed when sent alone. Tells whether it has done so often enough, and is now on disk. */
    boolean keepIfHopeless(long sequence, Message message, Throwable failure) {
        String refusal = Failures.describe(failure);
        refusals = NOT_THE_EVENTS_FAULT.matcher(refusal).find() ? 0 : sequence == suspect ? refusals + 1 : 1;
        suspect = sequence;
        if (refusals < TRIES) {
            return false;
        }
        Path file = directory.resolve(String.format(Locale.ROOT, "%019d.json", sequence));
        Kept kept = new Kept(message.destination().key(), refusal, message.encodedProperties(), message.body());
        try {
            PrivateFiles.write(file, Json.write(kept));
        } catch (IOException e) {
            complaints.report("cannot set event " + sequence + " aside in " + file, e);
            return false;
        }
        complaints.report("has set event " + sequence + " aside in " + file + " until its next start", failure);
        return true;
    }

    /** Sends each kept event once more, oldest first, and deletes those that the broker takes. */
    void offerAgain(Confirms confirms) throws InterruptedException {
        for (Path file : files()) {
            if (!confirms.awaitBroker()) {
                return;
            }
            try {
                Kept kept = Json.MAPPER.readValue(file.toFile(), Kept.class);
                Destination to = new Destination(route.remoteExchange(), kept.key());
                confirms.await(confirms.send(new Message(to, kept.propertiesBase64(), kept.bodyBase64())));
                Files.delete(file);
            } catch (ExecutionException | IOException | RuntimeException e) {
                complaints.report("still cannot send " + file, e);
            }
        }
    }

    private List<Path> files() {
        try (Stream<Path> files = Files.exists(directory) ? Files.list(directory) : Stream.empty()) {
            return files.filter(file -> file.toString().endsWith(".json"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            complaints.report("cannot read " + directory, e);
            return List.of();
        }
    }
}
