package io.turnout.server.demo;

import io.turnout.bus.Message;
import io.turnout.engine.Event;
import io.turnout.engine.EventHandler;
import io.turnout.engine.Slice;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compares what a subscriber gets, byte for byte and in order, with the flights that its pattern should match. One
 * thread feeds it, and the one that made it waits on it.
 */
final class Checker implements EventHandler {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    final String name;
    final String pattern;
    private final BitSet wanted;
    private final Flight[] expected;
    private final Thread waiter = Thread.currentThread();
    private int next;
    private long lastArrivalNanos;
    private volatile long received;
    private volatile long awaited = Long.MAX_VALUE;
    private volatile @Nullable String fault;

    Checker(String name, String pattern, List<Message> flights) {
        this.name = name;
        this.pattern = pattern;
        Pattern regex = independentOfTheTrie(pattern);
        wanted = new BitSet();
        for (int i = 0; i < flights.size(); i++) {
            wanted.set(
                    i, regex.matcher("." + flights.get(i).destination().key()).matches());
        }
        expected = wanted.stream().mapToObj(flights::get).map(Flight::of).toArray(Flight[]::new);
    }

    private Checker(Checker other) {
        name = "the replay";
        pattern = other.pattern;
        wanted = other.wanted;
        expected = other.expected;
    }

    /** Returns a checker that expects of a replay what this one expected of its subscriber. */
    Checker forReplay() {
        return new Checker(this);
    }

    boolean wants(int flight) {
        return wanted.get(flight);
    }

    int expectedInOnePass() {
        return expected.length;
    }

    long received() {
        return received;
    }

    /** Valid after {@link #await}, until more is sent. */
    long lastArrivalNanos() {
        return lastArrivalNanos;
    }

    @Override
    public void onEvent(Event event) {
        accept(event.key(), event.properties().contentType(), event.body());
    }

    void onMessage(Message message) {
        Flight flight = Flight.of(message);
        accept(flight.key(), flight.contentType(), flight.body());
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // one thread feeds it
    private void accept(Slice key, @Nullable Slice contentType, Slice body) {
        lastArrivalNanos = System.nanoTime();
        Flight flight = expected[next];
        next = next + 1 == expected.length ? 0 : next + 1;
        if (!key.contentEquals(flight.key())
                || !body.contentEquals(flight.body())
                || contentType == null
                || !contentType.contentEquals(flight.contentType())) {
            fail("got " + key + " " + contentType + " " + body + " where " + flight + " was due");
        }
        if (++received >= awaited) {
            LockSupport.unpark(waiter);
        }
    }

    void fail(String problem) {
        if (fault == null) {
            fault = problem;
        }
        LockSupport.unpark(waiter);
    }

    /** Waits until exactly this many have arrived, all as expected. */
    void await(long count) {
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        awaited = count;
        while (received < count && fault == null && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(deadline - System.nanoTime());
        }
        awaited = Long.MAX_VALUE;
        if (fault != null || received != count) {
            throw new IllegalStateException(name + " (" + pattern + ") "
                    + (fault != null ? fault : "got " + received + " events, not " + count));
        }
    }

    /** Matches a key with a dot before it. */
    private static Pattern independentOfTheTrie(String pattern) {
        return Pattern.compile(Arrays.stream(pattern.split("\\.", -1))
                .map(word -> switch (word) {
                    case "#" -> "(?:\\.[^.]*)*";
                    case "*" -> "\\.[^.]*";
                    default -> "\\." + Pattern.quote(word);
                })
                .collect(Collectors.joining()));
    }
}
