package io.turnout.server.durability;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** One publisher's numbered messages. A body names its publisher and number, and the rest of it follows from those. */
final class Numbered {
    /** Is read as it fills. */
    static final String BUSY = "busy";
    /** Gets one message in fifty and is not read until the end, so retention has to copy it forward. */
    static final String FORGOTTEN = "forgotten";
    /** Get one in eight by turns, and each is read only in the server's next life. */
    static final List<String> LATE = List.of("late-0", "late-1");

    static final List<String> QUEUES = List.of(BUSY, FORGOTTEN, LATE.get(0), LATE.get(1));

    private static final long NUMBERS_PER_LIFE = 100_000_000;

    final String name;
    final Set<Long> confirmed = ConcurrentHashMap.newKeySet();
    private final AtomicLong next = new AtomicLong();

    Numbered(String name) {
        this.name = name;
    }

    static String queueOf(long number) {
        return number % 50 == 0 ? FORGOTTEN : number % 8 == 0 ? lateQueue(number / NUMBERS_PER_LIFE) : BUSY;
    }

    static String lateQueue(long life) {
        return LATE.get((int) (life % 2));
    }

    void startLife(int life) {
        next.set(life * NUMBERS_PER_LIFE);
    }

    long take() {
        return next.getAndIncrement();
    }

    String body(long number) {
        return (name + " " + number + " ").repeat(1 + (int) (number * 31 % 400));
    }
}
