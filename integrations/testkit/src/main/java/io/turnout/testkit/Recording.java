package io.turnout.testkit;

import static java.util.stream.Collectors.joining;

import io.turnout.engine.Engine;
import io.turnout.engine.Event;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.PatternSet;
import io.turnout.server.EventTap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Copies of all that an engine has accepted. Safe for any thread. */
final class Recording {
    private static final int KEYS_SHOWN = 20;

    private final EngineAccess engine;
    private final List<Event> events = new ArrayList<>();
    private long lastSequence;
    private long forgottenUpTo;

    private Recording(EngineAccess engine) {
        this.engine = engine;
        lastSequence = forgottenUpTo = engine.lastSequence();
    }

    static Recording of(Engine engine) {
        Recording recording = new Recording(EngineAccess.of(engine));
        EventTap.open(engine, recording::add, () -> {});
        return recording;
    }

    synchronized List<Event> matching(String pattern) throws InterruptedException {
        long accepted = engine.lastSequence();
        while (lastSequence < accepted) {
            wait();
        }
        PatternSet patterns = PatternSet.of(List.of(pattern));
        return events.stream().filter(event -> matches(patterns, event)).toList();
    }

    synchronized List<Event> await(String pattern, int count, Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        PatternSet patterns = PatternSet.of(List.of(pattern));
        List<Event> found = new ArrayList<>();
        for (int next = 0; found.size() < count; ) {
            if (next < events.size()) {
                Event event = events.get(next++);
                if (matches(patterns, event)) {
                    found.add(event);
                }
            } else if (deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            } else {
                throw new AssertionError("Expected " + count + " to match '" + pattern + "' within "
                        + timeout.toMillis() + " ms, but " + found.size() + " did. " + describe());
            }
        }
        return List.copyOf(found);
    }

    synchronized void clear() {
        forgottenUpTo = engine.lastSequence();
        events.clear();
    }

    private synchronized void add(Event event) {
        lastSequence = event.sequence();
        if (lastSequence > forgottenUpTo) {
            events.add(event.copy());
        }
        notifyAll();
    }

    private String describe() {
        if (events.isEmpty()) {
            return "Nothing was published.";
        }
        return events.stream()
                .skip(Math.max(0, events.size() - KEYS_SHOWN))
                .map(event -> "\n  '" + event.key() + "' to '" + event.exchange() + "'")
                .collect(joining("", "The last of the " + events.size() + " published:", ""));
    }

    private static boolean matches(PatternSet patterns, Event event) {
        Slice key = event.key();
        return patterns.matches(key);
    }
}
