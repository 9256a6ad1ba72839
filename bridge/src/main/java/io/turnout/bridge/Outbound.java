package io.turnout.bridge;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.BusException;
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
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Sends journalled events to the broker. A replay's thread sends them, while the bridge's thread awaits their confirms
 * in order and moves the cursor. After any failure both start again from the cursor.
 */
final class Outbound {
    private static final int WINDOW = 4_096;
    private static final long POLL_MS = 50;
    private static final CompletableFuture<Void> NOT_FORWARDED = CompletableFuture.completedFuture(null);

    private record Sent(long sequence, CompletableFuture<Void> confirm) {}

    private final Route route;
    private final Identity identity;
    private final Journal journal;
    private final NamedCursor cursor;
    private final PatternSet patterns;
    private final CountDownLatch closing;
    private long confirmed;

    Outbound(Route route, Identity identity, Journal journal, CountDownLatch closing) {
        this.route = route;
        this.identity = identity;
        this.journal = journal;
        this.closing = closing;
        patterns = PatternSet.of(route.outbound());
        cursor = journal.cursor("bridge." + route.name());
        confirmed = Math.max(cursor.position(), identity.afterSequence());
        cursor.advanceTo(confirmed);
    }

    /** Forwards until the bridge closes. */
    void run(BrokerConnection remote) throws InterruptedException {
        Complaints complaints = new Complaints(route);
        long pause = 0;
        while (!closing.await(pause, TimeUnit.MILLISECONDS)) {
            pause = POLL_MS;
            long start = confirmed;
            try {
                if (remote.isConnected()) {
                    new Attempt(remote).run();
                }
            } catch (ExecutionException e) {
                // The connection reports an outage. But a broker may also refuse an event by ending the connection.
                if (remote.isConnected() || confirmed == start) {
                    complaints.report("cannot yet send what follows sequence " + confirmed, e);
                    pause = Bridge.RETRY.toMillis();
                }
            }
        }
    }

    /** One run from the cursor. */
    private final class Attempt implements EventHandler {
        private final BrokerConnection remote;
        private final BlockingQueue<Sent> unconfirmed = new ArrayBlockingQueue<>(WINDOW);
        private final PropertiesBuilder properties = new PropertiesBuilder();
        private volatile boolean over;

        Attempt(BrokerConnection remote) {
            this.remote = remote;
        }

        void run() throws ExecutionException, InterruptedException {
            // It reads every event, so that the cursor also passes those that stay here, and retention may take them.
            Playback playback = journal.replay().from(confirmed + 1).follow().start(this);
            try {
                while (closing.getCount() > 0) {
                    if (!awaitConfirms(POLL_MS) && playback.completion().isDone()) {
                        playback.completion().get();
                        return;
                    }
                }
                over = true;
                awaitConfirms(0); // so that a restart in good order repeats as little as may be
            } finally {
                over = true;
                unconfirmed.clear();
                // A send that the broker holds up ends only with the connection, which closes after this returns.
                Threads.POOL.execute(playback::close);
            }
        }

        @Override
        public void onEvent(Event event) throws InterruptedException {
            if (over) {
                return;
            }
            if (!isChosen(event) || !identity.cross(event.properties(), properties)) {
                if (event.endOfBatch() || event.sequence() % WINDOW == 0) {
                    unconfirmed.put(new Sent(event.sequence(), NOT_FORWARDED));
                }
                return;
            }
            if (!properties.hasHeader(Bridge.ID_HEADER)) {
                properties.header(Bridge.ID_HEADER, identity.id() + ":" + event.sequence());
            }
            CompletableFuture<Void> confirm = send(new Message(
                    new Destination(route.remoteExchange(), event.key().toString()),
                    properties.persistent(true).encoded().toArray(),
                    event.body().toArray()));
            if (confirm.isCompletedExceptionally()) {
                over = true; // later events must not overtake this one
            }
            unconfirmed.put(new Sent(event.sequence(), confirm));
        }

        private CompletableFuture<Void> send(Message message) {
            try {
                return remote.sendConfirmed(message);
            } catch (BusException e) {
                return CompletableFuture.failedFuture(e);
            }
        }

        private boolean isChosen(Event event) {
            Slice key = event.key();
            return event.exchange().equals(route.localExchange())
                    && event.virtualHost().equals(VirtualHost.DEFAULT)
                    && patterns.matches(key.array(), key.offset(), key.length());
        }

        /** Moves the cursor over what has been sent, and tells whether there was any. */
        private boolean awaitConfirms(long patienceMillis) throws ExecutionException, InterruptedException {
            Sent first = unconfirmed.poll(patienceMillis, TimeUnit.MILLISECONDS);
            if (first == null) {
                return false;
            }
            List<Sent> batch = new ArrayList<>(List.of(first));
            unconfirmed.drainTo(batch);
            try {
                for (Sent sent : batch) {
                    awaitConfirm(sent);
                    confirmed = sent.sequence();
                }
            } finally {
                cursor.advanceTo(confirmed);
            }
            return true;
        }

        /** Waits for as long as the broker takes, unless the bridge is closing. */
        private void awaitConfirm(Sent sent) throws ExecutionException, InterruptedException {
            while (true) {
                try {
                    sent.confirm().get(Bridge.RETRY.toMillis(), TimeUnit.MILLISECONDS);
                    return;
                } catch (TimeoutException e) {
                    if (closing.getCount() == 0) {
                        throw new ExecutionException("the broker has not confirmed it", e);
                    }
                }
            }
        }
    }
}
