package io.turnout.bridge;

import io.turnout.bus.Message;
import io.turnout.engine.Registration;
import io.turnout.journal.JournalException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Publishes inbound messages in order, as far as their queues have room, and tells how many are safe on disk. It asks
 * for room first, since each retry of a refused event reaches the journal and other subscribers again. One thread at a
 * time uses it.
 */
final class Intake {
    private static final long LONGEST_PAUSE_MS = 50;
    private static final int WIDEST_WINDOW = 1_024;

    /** Disposes of a message that the engine will never take, such as one over its size limit. */
    interface RefusalHandler {
        void accept(Message message, IllegalArgumentException refusal) throws IOException;
    }

    private final LocalEnd local;
    private final Function<Message, @Nullable Message> translate;
    private final RefusalHandler onRefused;
    private final ErrorReporter errors;

    /** Synced messages that cannot be acknowledged yet, because an earlier one is not synced. Compared by identity. */
    private final Set<Message> taken = new HashSet<>();

    private final NavigableMap<Long, Message> unsynced = new TreeMap<>();
    private long unsyncedBytes;
    /** How many may be unsynced. Once another publisher has taken the room, one goes alone, so that none overtakes it. */
    private int window = WIDEST_WINDOW;

    private long pauseMillis = 1;
    private boolean journalEnded;

    /** @param translate gives a message as it is to be published, or null to skip it */
    Intake(Route route, LocalEnd local, Function<Message, @Nullable Message> translate, RefusalHandler onRefused) {
        this.local = local;
        this.translate = translate;
        this.onRefused = onRefused;
        errors = new ErrorReporter(route);
    }

    /** Returns how many messages, from the first on, are done with. If none is, it pauses first. */
    int take(List<Message> messages) throws InterruptedException {
        if (!journalEnded && !local.isClosing()) {
            publishAndSync(messages);
        }
        int done = 0;
        while (done < messages.size() && taken.remove(messages.get(done))) {
            done++;
        }
        if (!taken.isEmpty()) {
            taken.retainAll(new HashSet<>(messages));
        }
        if (done == 0) {
            Thread.sleep(pauseMillis);
        }
        pauseMillis = done == 0 ? Math.min(2 * pauseMillis, LONGEST_PAUSE_MS) : 1;
        return done;
    }

    private void publishAndSync(List<Message> messages) throws InterruptedException {
        Map<Long, String> refusals = new ConcurrentHashMap<>();
        local.publishing().lock();
        try (Registration unused = local.engine().onRefusal((event, queue) -> refusals.put(event.sequence(), queue))) {
            publishWhileThereIsRoom(messages);
            if (!unsynced.isEmpty()) {
                local.journal().awaitSynced(unsynced.lastKey());
                noteTaken(refusals);
            }
        } catch (JournalException e) {
            // A server that closed meanwhile may start again, and the messages wait upstream until it has.
            if (unsynced.isEmpty() || local.areQueuesOpenSince(unsynced.firstKey())) {
                journalEnded = true;
                errors.report("takes in no more", e);
            }
        } finally {
            local.publishing().unlock();
            unsynced.clear();
            unsyncedBytes = 0;
        }
    }

    private void publishWhileThereIsRoom(List<Message> messages) {
        for (Message message : messages) {
            String obstacle = taken.contains(message) ? null : publishOrSetAside(message);
            if (obstacle != null && unsynced.isEmpty() && !local.isClosing()) {
                reportHolding(obstacle);
            }
            if (obstacle != null || unsynced.size() == window) {
                return;
            }
        }
    }

    /** Returns what keeps the message out for now, if anything does. */
    private @Nullable String publishOrSetAside(Message message) {
        Message crossed = null;
        try {
            crossed = translate.apply(message);
            if (crossed != null) {
                return publish(message, crossed);
            }
        } catch (IllegalArgumentException refusal) {
            try {
                onRefused.accept(crossed == null ? message : crossed, refusal);
            } catch (IOException e) {
                return "it cannot set " + message + " aside (" + e.getMessage() + ")";
            }
        } catch (IllegalStateException e) {
            return String.valueOf(e.getMessage());
        }
        taken.add(message);
        return null;
    }

    private @Nullable String publish(Message message, Message crossed) {
        long bytes = unsyncedBytes + crossed.body().length;
        String obstacle = local.obstacleTo(crossed, unsynced.size() + 1, bytes);
        if (obstacle == null) {
            unsynced.put(local.publish(crossed), message);
            unsyncedBytes = bytes;
        }
        return obstacle;
    }

    private void noteTaken(Map<Long, String> refusals) {
        window = Math.min(window + 1, WIDEST_WINDOW);
        unsynced.forEach((sequence, message) -> {
            String queue = refusals.get(sequence);
            if (queue != null) {
                window = 1;
                reportHolding(LocalEnd.full(queue));
            } else if (local.areQueuesOpenSince(sequence)) {
                taken.add(message);
            }
        });
    }

    private void reportHolding(String obstacle) {
        errors.report("holds its inbound messages on the broker: " + obstacle);
    }
}
