package io.turnout.bridge;

import io.turnout.bus.spi.Threads;
import io.turnout.engine.Event;
import io.turnout.engine.EventHandler;
import io.turnout.journal.Journal;
import io.turnout.journal.Playback;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One run through a bridge's spool, and then on from its cursor. Another thread sends events, while the bridge's thread
 * awaits their confirms in order and moves the cursor. The first event goes alone and each confirm lets one more be on
 * its way, so attempts that fail close in on an event that the broker refuses, until it is the first.
 */
final class SendAttempt implements EventHandler {
    private static final int WIDEST_WINDOW = 4_096;

    /** The confirm is null for an event that is not forwarded. */
    private record Sent(long sequence, @Nullable CompletableFuture<Void> confirm) {}

    private final OutboundFilter filter;
    private final Confirms confirms;
    private final Spool spool;
    /** Completes when the spool has taken over events that the replay had yet to reach. */
    private final CompletableFuture<Boolean> overtaken = new CompletableFuture<>();

    private final BlockingQueue<Sent> unconfirmed = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(1);
    private int window = 1;
    private volatile @Nullable Outgoing first;
    private volatile @Nullable Playback playback;
    private volatile boolean over;

    SendAttempt(OutboundFilter filter, Confirms confirms, Spool spool) {
        this.filter = filter;
        this.confirms = confirms;
        this.spool = spool;
    }

    /** Forwards until the bridge closes, the replay ends or is overtaken, or an event fails. */
    void run(Journal journal) throws ExecutionException, InterruptedException {
        try {
            long position = spool.journalPosition(); // read first, so that the spool has all before it
            if (!spool.isEmpty()) {
                Future<Long> spooled = Threads.POOL.submit(this::sendSpooled);
                if (!confirmUntil(spooled)) {
                    return;
                }
                position = spooled.get();
            }
            if (spool.hasPassed(position + 1)) {
                return;
            }
            // It reads every event, so that the cursor also passes those that stay here, and retention may take them.
            Playback started = journal.replay().from(position + 1).follow().start(this);
            playback = started;
            confirmUntil(CompletableFuture.anyOf(started.completion(), overtaken));
        } finally {
            over = true;
            room.release();
            // A send that the broker holds up ends only with the connection, which closes after this returns.
            Threads.POOL.execute(this::stopReplay);
        }
    }

    /** Tells whether the broker has confirmed any event. */
    boolean hasSentAny() {
        return window > 1;
    }

    @Nullable
    Outgoing first() {
        return first;
    }

    @Override
    public void onEvent(Event event) throws InterruptedException {
        if (spool.hasPassed(event.sequence())) { // the files ahead are about to go
            over = true;
            overtaken.complete(true);
            stopReplay();
        }
        Outgoing outgoing = over ? null : filter.pick(event);
        if (!over && (outgoing != null || event.endOfBatch() || event.sequence() % WIDEST_WINDOW == 0)) {
            offer(event.sequence(), outgoing);
        }
    }

    /** Sends the spool, and what joins it meanwhile. Returns the sequence after which the journal has the rest. */
    private long sendSpooled() throws IOException, InterruptedException {
        long last = -1;
        while (true) {
            long position = spool.journalPosition();
            List<Outgoing> events = over ? List.of() : spool.after(last);
            if (events.isEmpty()) {
                return Math.max(position, last);
            }
            for (int i = 0; i < events.size() && !over; i++) {
                last = events.get(i).sequence();
                offer(last, events.get(i));
            }
        }
    }

    private void offer(long sequence, @Nullable Outgoing outgoing) throws InterruptedException {
        room.acquire();
        if (!over) {
            unconfirmed.add(new Sent(sequence, outgoing == null ? null : send(outgoing)));
        }
    }

    private CompletableFuture<Void> send(Outgoing outgoing) {
        if (first == null) {
            first = outgoing;
        }
        CompletableFuture<Void> confirm = confirms.send(outgoing.message());
        if (confirm.isCompletedExceptionally()) {
            over = true; // later events must not overtake this one
        }
        return confirm;
    }

    private void stopReplay() {
        Playback running = playback;
        if (running != null) {
            running.stop();
        }
    }

    /** Takes confirms until the sending has ended and none is due. Returns false if the bridge closes first. */
    private boolean confirmUntil(Future<?> sending) throws ExecutionException, InterruptedException {
        while (!confirms.isClosing()) {
            boolean ended = sending.isDone();
            if (!awaitConfirms(ended ? 0 : Confirms.POLL_MS) && ended) {
                sending.get();
                return true;
            }
        }
        over = true;
        awaitConfirms(0); // so that a clean restart repeats as few events as possible
        return false;
    }

    /** Moves the cursor over what has been sent, and tells whether there was any. */
    private boolean awaitConfirms(long patienceMillis) throws ExecutionException, InterruptedException {
        Sent oldest = unconfirmed.poll(patienceMillis, TimeUnit.MILLISECONDS);
        if (oldest == null) {
            return false;
        }
        List<Sent> batch = new ArrayList<>(List.of(oldest));
        unconfirmed.drainTo(batch);
        for (Sent sent : batch) {
            if (sent.confirm() != null) {
                confirms.await(sent.confirm());
                widen();
            }
            spool.sentUpTo(sent.sequence());
            room.release();
        }
        return true;
    }

    private void widen() {
        if (window < WIDEST_WINDOW) {
            window++;
            room.release();
        }
    }
}
