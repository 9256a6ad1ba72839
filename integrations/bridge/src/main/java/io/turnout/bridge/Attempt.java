package io.turnout.bridge;

import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.spi.Threads;
import io.turnout.engine.Event;
import io.turnout.engine.EventHandler;
import io.turnout.engine.Slice;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.spi.PatternSet;
import io.turnout.journal.Journal;
import io.turnout.journal.NamedCursor;
import io.turnout.journal.Playback;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One run from a bridge's cursor. A replay's thread sends events, while the bridge's thread awaits their confirms in
 * order and moves the cursor. The first event goes alone and each confirm lets one more be on its way, so attempts that
 * fail close in on an event that the broker refuses, until it is the first.
 */
final class Attempt implements EventHandler {
    private static final int WIDEST_WINDOW = 4_096;

    record First(long sequence, Message message) {}

    /** An event that stays here has no confirm. */
    private record Sent(long sequence, @Nullable CompletableFuture<Void> confirm) {}

    private final Route route;
    private final Identity identity;
    private final Confirms confirms;
    private final NamedCursor cursor;
    private final PatternSet patterns;
    private final PropertiesBuilder properties = new PropertiesBuilder();
    private final BlockingQueue<Sent> unconfirmed = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(1);
    private int window = 1;
    private volatile @Nullable First first;
    private volatile boolean over;

    Attempt(Route route, Identity identity, Confirms confirms, NamedCursor cursor) {
        this.route = route;
        this.identity = identity;
        this.confirms = confirms;
        this.cursor = cursor;
        patterns = PatternSet.of(route.outbound());
    }

    /** Forwards until the bridge closes, the replay ends or an event fails. */
    void run(Journal journal) throws ExecutionException, InterruptedException {
        // It reads every event, so that the cursor also passes those that stay here, and retention may take them.
        Playback playback =
                journal.replay().from(cursor.position() + 1).follow().start(this);
        try {
            while (!confirms.isClosing()) {
                if (!awaitConfirms(Confirms.POLL_MS) && playback.completion().isDone()) {
                    playback.completion().get();
                    return;
                }
            }
            over = true;
            awaitConfirms(0); // so that a restart in good order repeats as little as may be
        } finally {
            over = true;
            room.release();
            // A send that the broker holds up ends only with the connection, which closes after this returns.
            Threads.POOL.execute(playback::stop);
        }
    }

    /** Tells whether the broker has confirmed any event. */
    boolean hasSentAny() {
        return window > 1;
    }

    @Nullable
    First first() {
        return first;
    }

    @Override
    public void onEvent(Event event) throws InterruptedException {
        boolean crosses = !over && isChosen(event) && identity.cross(event.properties(), properties);
        if (over || !(crosses || event.endOfBatch() || event.sequence() % WIDEST_WINDOW == 0)) {
            return;
        }
        room.acquire();
        if (!over) {
            unconfirmed.add(new Sent(event.sequence(), crosses ? send(event) : null));
        }
    }

    private CompletableFuture<Void> send(Event event) {
        if (!properties.hasHeader(Bridge.ID_HEADER)) {
            properties.header(Bridge.ID_HEADER, identity.id() + ":" + event.sequence());
        }
        Message message = new Message(
                new Destination(route.remoteExchange(), event.key().toString()),
                properties.encoded().toArray(),
                event.body().toArray());
        if (first == null) {
            first = new First(event.sequence(), message);
        }
        CompletableFuture<Void> confirm = confirms.send(message);
        if (confirm.isCompletedExceptionally()) {
            over = true; // later events must not overtake this one
        }
        return confirm;
    }

    private boolean isChosen(Event event) {
        Slice key = event.key();
        return event.exchange().equals(route.localExchange())
                && event.virtualHost().equals(VirtualHost.DEFAULT)
                && patterns.matches(key);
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
            cursor.advanceTo(sent.sequence());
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
