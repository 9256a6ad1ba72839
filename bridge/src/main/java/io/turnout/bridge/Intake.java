package io.turnout.bridge;

import io.turnout.bus.Message;
import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.Registration;
import io.turnout.engine.Slice;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.journal.Journal;
import io.turnout.journal.JournalException;
import io.turnout.journal.spi.JournalAccess;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a line of inbound messages in order, as far as their queues take them, and tells how many are safe on disk.
 * One thread at a time uses it.
 */
final class Intake {
    private static final long LONGEST_PAUSE_MS = 50;
    private static final int WIDEST_WINDOW = 1_024;
    // Each retry of a refused event reaches the journal and other subscribers again, so they grow rare.
    private static final long FIRST_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long LAST_RETRY_NANOS = TimeUnit.SECONDS.toNanos(30);

    /** Disposes of a message that the engine will never take, such as one over its size limit. */
    interface Unfit {
        void accept(Message message, IllegalArgumentException refusal) throws IOException;
    }

    private final Route route;
    private final Engine engine;
    private final EngineAccess engineAccess;
    private final Journal journal;
    private final Function<Message, @Nullable Message> crossing;
    private final Unfit unfit;
    private final Complaints complaints;

    /** Those that are safe, but behind one that is not. Messages are equal only to themselves. */
    private final Set<Message> taken = new HashSet<>();

    private final NavigableMap<Long, Message> unsynced = new TreeMap<>();
    private long pauseMillis = 1;
    /** How many may be unsynced at once. After a refusal one goes alone, so that none overtakes it. */
    private int window = WIDEST_WINDOW;

    private long retryNanos = FIRST_RETRY_NANOS;
    private long retryAt = System.nanoTime();
    private boolean journalEnded;

    /** The crossing gives a message as it is to be published, or null to skip it. */
    Intake(Route route, Engine engine, Journal journal, Function<Message, @Nullable Message> crossing, Unfit unfit) {
        this.route = route;
        this.engine = engine;
        this.journal = journal;
        this.crossing = crossing;
        this.unfit = unfit;
        engineAccess = (EngineAccess) engine;
        complaints = new Complaints(route);
    }

    /** Returns how many messages, from the first on, are done with. If none is, it pauses first. */
    int take(List<Message> line) throws InterruptedException {
        if (!journalEnded && !engineAccess.isClosing() && System.nanoTime() - retryAt >= 0) {
            Map<Long, String> refusals = new ConcurrentHashMap<>();
            try (Registration unused = engine.onRefusal((event, queue) -> refusals.put(event.sequence(), queue))) {
                publish(line);
                settle(refusals);
            } finally {
                unsynced.clear();
            }
        }
        int done = 0;
        while (done < line.size() && taken.remove(line.get(done))) {
            done++;
        }
        if (!taken.isEmpty()) {
            taken.retainAll(new HashSet<>(line));
        }
        pauseIf(done == 0);
        return done;
    }

    private void publish(List<Message> line) {
        for (Message message : line) {
            String obstacle = taken.contains(message) ? null : publishOrSetAside(message);
            if (obstacle != null && unsynced.isEmpty() && !engineAccess.isClosing()) {
                reportHolding(obstacle);
            }
            if (obstacle != null || unsynced.size() == window) {
                return;
            }
        }
    }

    /** Returns what keeps the message out for now, if anything does. */
    private @Nullable String publishOrSetAside(Message message) {
        Message crossed = message;
        try {
            crossed = crossing.apply(message);
            if (crossed != null) {
                return publishIfOpen(message, crossed);
            }
        } catch (IllegalArgumentException refusal) {
            try {
                unfit.accept(crossed == null ? message : crossed, refusal);
            } catch (IOException e) {
                return "it cannot set " + message + " aside (" + e.getMessage() + ")";
            }
        } catch (IllegalStateException e) {
            return String.valueOf(e.getMessage());
        }
        taken.add(message);
        return null;
    }

    private @Nullable String publishIfOpen(Message message, Message crossed) {
        // Looked up each time, since a client may delete the exchange and declare it again.
        VirtualHost host = engine.findVirtualHost(VirtualHost.DEFAULT);
        Exchange exchange = host == null ? null : host.findExchange(route.localExchange());
        if (exchange == null) {
            return "there is no exchange " + route.localExchange();
        }
        if (!areQueuesOpenSince(engineAccess.lastSequence() + 1)) {
            return "the journal has durable queues, and no server is running them";
        }
        long sequence = engine.publisher(exchange)
                .draft(crossed.destination().key())
                .properties(Slice.of(crossed.encodedProperties()))
                .publish(crossed.body());
        unsynced.put(sequence, message);
        return null;
    }

    /** Waits for what was published to be synced, and notes those that every queue has taken. */
    private void settle(Map<Long, String> refusals) throws InterruptedException {
        if (unsynced.isEmpty()) {
            return;
        }
        try {
            journal.awaitSynced(unsynced.lastKey());
        } catch (JournalException e) {
            journalEnded = true;
            complaints.report("takes in no more", e);
            return;
        }
        String full = null;
        for (Map.Entry<Long, Message> event : unsynced.entrySet()) {
            if (refusals.containsKey(event.getKey())) {
                full = refusals.get(event.getKey());
            } else if (areQueuesOpenSince(event.getKey())) {
                taken.add(event.getValue());
            }
        }
        if (full == null) {
            window = Math.min(window + 1, WIDEST_WINDOW);
            retryNanos = FIRST_RETRY_NANOS;
        } else {
            reportHolding("the queue " + full + " is full");
            window = 1;
            retryAt = System.nanoTime() + retryNanos;
            retryNanos = Math.min(2 * retryNanos, LAST_RETRY_NANOS);
        }
    }

    private void reportHolding(String obstacle) {
        complaints.report("holds its inbound messages on the broker: " + obstacle);
    }

    private boolean areQueuesOpenSince(long sequence) {
        return ((JournalAccess) journal).areQueuesOpenSince(sequence);
    }

    private void pauseIf(boolean stuck) throws InterruptedException {
        if (stuck) {
            Thread.sleep(pauseMillis);
        }
        pauseMillis = stuck ? Math.min(2 * pauseMillis, LONGEST_PAUSE_MS) : 1;
    }
}
