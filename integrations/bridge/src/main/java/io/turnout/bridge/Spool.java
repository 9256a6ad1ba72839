package io.turnout.bridge;

import io.turnout.journal.NamedCursor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The unsent events that a bridge's cursor has passed, in the directory {@code NAME.spool}. Each file is named for its
 * last sequence, and is on disk before the cursor passes that. So whatever is unsent is here if it is at or before the
 * cursor, and otherwise in the journal. One thread adds, one marks as sent, and any may read.
 */
final class Spool {
    private static final Pattern NAME = Pattern.compile("\\d{19}");

    private final Path directory;
    private final Route route;
    private final NamedCursor cursor;
    private final ErrorReporter errors;
    private final NavigableSet<Long> files = new ConcurrentSkipListSet<>();
    private volatile long sentSequence = -1;
    private volatile long passedSequence = -1;

    Spool(Route route, Path journalDirectory, NamedCursor cursor) {
        this.route = route;
        this.cursor = cursor;
        directory = journalDirectory.resolve(route.name() + ".spool");
        errors = new ErrorReporter(route);
        try (Stream<Path> found = Files.exists(directory) ? Files.list(directory) : Stream.empty()) {
            for (Path file : found.toList()) {
                String name = String.valueOf(file.getFileName());
                if (NAME.matcher(name).matches()) {
                    files.add(Long.parseLong(name));
                } else if (name.endsWith(".new")) { // a crash cut it short
                    Files.delete(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (!files.isEmpty()) { // a crash may have come before the cursor was stored
            cursor.advanceTo(files.last());
        }
    }

    /** Returns the sequence after which the journal has all that is unsent. */
    long journalPosition() {
        return cursor.position();
    }

    /** Tells whether the cursor has been taken past this event without its being sent. */
    boolean hasPassed(long sequence) {
        return sequence <= passedSequence;
    }

    boolean isEmpty() {
        return files.isEmpty();
    }

    /** Keeps these events, which are all that must be sent up to this sequence, and moves the cursor there. */
    void add(List<Outgoing> events, long upTo) throws IOException {
        if (!events.isEmpty()) {
            long last = events.get(events.size() - 1).sequence();
            SpoolFile.write(pathOf(last), events);
            files.add(last);
        }
        passedSequence = upTo;
        cursor.advanceTo(upTo);
    }

    /** Returns the next few unsent events after this sequence, or none if there are no more here. */
    List<Outgoing> after(long sequence) throws IOException {
        long done = Math.max(sequence, sentSequence);
        for (long last : files.tailSet(done, false)) {
            try {
                return SpoolFile.read(pathOf(last), route.remoteExchange()).stream()
                        .filter(event -> event.sequence() > done)
                        .toList();
            } catch (NoSuchFileException sentOrGivenUp) {
                files.remove(last);
            }
        }
        return List.of();
    }

    /** Notes that all up to this sequence is done with, wherever it was read from. */
    void sentUpTo(long sequence) {
        sentSequence = Math.max(sentSequence, sequence);
        cursor.advanceTo(sequence);
        while (!files.isEmpty()) {
            Long last = files.floor(sequence);
            if (last == null) {
                return;
            }
            files.remove(last);
            try {
                Files.deleteIfExists(pathOf(last));
            } catch (IOException e) {
                errors.report("cannot delete " + pathOf(last) + ", whose events will repeat", e);
            }
        }
    }

    /** Takes what has been sent out of the oldest file, so that the next start does not repeat it. */
    void close() {
        if (sentSequence < 0) {
            return;
        }
        sentUpTo(sentSequence);
        try {
            List<Outgoing> rest = after(sentSequence);
            if (!rest.isEmpty()) {
                SpoolFile.write(pathOf(rest.get(rest.size() - 1).sequence()), rest);
            }
        } catch (IOException e) {
            errors.report("cannot note what it has sent of " + directory + ", so some events will repeat", e);
        }
    }

    private Path pathOf(long lastSequence) {
        return directory.resolve(String.format(Locale.ROOT, "%019d", lastSequence));
    }
}
