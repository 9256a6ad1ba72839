package io.turnout.bridge;

import io.turnout.journal.HistoryGoneException;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.FileExtent;
import io.turnout.journal.spi.JournalAccess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Takes a bridge's cursor past the files that retention wants, by moving what the bridge must send of them to its spool.
 * Files that are mostly such events stay in the journal. It has its own thread, since the broker may hold up the sender.
 */
final class Spooler implements Runnable {
    private static final int SPOOL_FILE_BYTES = 1 << 20;

    @FunctionalInterface
    private interface Sink {
        void take(Outgoing event) throws IOException;
    }

    private final Route route;
    private final Journal journal;
    private final JournalAccess access;
    private final Spool spool;
    private final OutboundFilter filter;
    private final CountDownLatch closing;
    private final ErrorReporter errors;
    /** How much of each wanted file must be sent, by the file's last sequence. */
    private final NavigableMap<Long, Long> unsentBytes = new TreeMap<>();

    private final List<Outgoing> batch = new ArrayList<>();
    private long batchBytes;

    Spooler(Route route, Identity identity, Journal journal, Spool spool, CountDownLatch closing) {
        this.route = route;
        this.journal = journal;
        this.spool = spool;
        this.closing = closing;
        access = JournalAccess.of(journal);
        filter = new OutboundFilter(route, identity);
        errors = new ErrorReporter(route);
    }

    @Override
    public void run() {
        long triedBelow = 0;
        long triedNanos = System.nanoTime();
        try {
            while (!closing.await(Confirms.POLL_MS, TimeUnit.MILLISECONDS)) {
                long wantedBelow = access.wantedBelowSequence();
                if (spool.journalPosition() + 1 < wantedBelow
                        && (wantedBelow != triedBelow || System.nanoTime() - triedNanos >= Bridge.RETRY.toNanos())) {
                    tryToPass(wantedBelow);
                    triedBelow = wantedBelow;
                    triedNanos = System.nanoTime();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void tryToPass(long wantedBelow) {
        try {
            for (FileExtent file : worthPassing(wantedBelow)) {
                if (unsentBytes(file) > access.spareBytes() / 2) {
                    return;
                }
                pass(file);
            }
        } catch (HistoryGoneException | CancellationException e) {
            // The sender has got there first, or the bridge is closing.
        } catch (IOException | RuntimeException e) {
            errors.report("cannot move its unsent events out of retention's way", e);
        } finally {
            batch.clear();
            batchBytes = 0;
        }
    }

    /** Returns the longest run of wanted files of which at most half must be sent. */
    private List<FileExtent> worthPassing(long wantedBelow) {
        long position = spool.journalPosition();
        unsentBytes.headMap(position, true).clear();
        List<FileExtent> files = access.files().stream()
                .filter(file ->
                        file.events() > 0 && file.lastSequence() > position && file.lastSequence() < wantedBelow)
                .toList();
        int count = 0;
        long gain = 0;
        for (int i = 0; i < files.size(); i++) {
            gain += files.get(i).bytes() - 2 * unsentBytes(files.get(i));
            count = gain >= 0 ? i + 1 : count;
        }
        return files.subList(0, count);
    }

    private long unsentBytes(FileExtent file) {
        return unsentBytes.computeIfAbsent(file.lastSequence(), last -> {
            long[] bytes = {0};
            read(
                    Math.max(file.afterSequence(), spool.journalPosition()),
                    last,
                    event -> bytes[0] += SpoolFile.bytesOf(event));
            return bytes[0];
        });
    }

    private void pass(FileExtent file) throws IOException {
        read(spool.journalPosition(), file.lastSequence(), event -> {
            batch.add(event);
            batchBytes += SpoolFile.bytesOf(event);
            if (batchBytes >= SPOOL_FILE_BYTES) {
                flush(event.sequence());
            }
        });
        flush(file.lastSequence());
    }

    private void flush(long upTo) throws IOException {
        spool.add(batch, upTo);
        batch.clear();
        batchBytes = 0;
    }

    private void read(long after, long last, Sink sink) {
        if (after < last) {
            journal.replay().from(after + 1).to(last).patterns(route.outbound()).run(event -> {
                if (closing.getCount() == 0) {
                    throw new CancellationException();
                }
                Outgoing outgoing = filter.pick(event);
                if (outgoing != null) {
                    sink.take(outgoing);
                }
            });
        }
    }
}
