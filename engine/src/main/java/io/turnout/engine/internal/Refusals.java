package io.turnout.engine.internal;

import io.turnout.engine.Event;
import io.turnout.engine.RefusalListener;
import io.turnout.engine.Registration;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Passes queues' refusals on to the application's listeners. Safe for any thread. */
final class Refusals {
    private volatile List<Entry> entries = List.of();

    synchronized Registration add(RefusalListener listener) {
        Entry entry = new Entry(Objects.requireNonNull(listener, "listener"));
        entries = Stream.concat(entries.stream(), Stream.of(entry)).toList();
        return entry;
    }

    void report(Event event, String queue) {
        List<Entry> current = entries;
        for (int i = 0; i < current.size(); i++) {
            try {
                current.get(i).listener.onRefused(event, queue);
            } catch (RuntimeException | AssertionError e) {
                System.getLogger("io.turnout.engine").log(Level.ERROR, "a refusal listener threw", e);
            }
        }
    }

    private final class Entry implements Registration {
        final RefusalListener listener;

        Entry(RefusalListener listener) {
            this.listener = listener;
        }

        @Override
        public void close() {
            synchronized (Refusals.this) {
                entries = entries.stream().filter(entry -> !entry.equals(this)).toList();
            }
        }
    }
}
