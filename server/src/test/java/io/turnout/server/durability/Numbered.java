package io.turnout.server.durability;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One publisher's numbered messages. A body names its publisher and number, and the rest of it follows from those. */
final class Numbered {
    static final String BUSY = "busy";

    /** Gets one message in fifty and is not read until the end, so retention has to copy it forward. */
    static final String FORGOTTEN = "forgotten";

    final String name;
    final Set<Long> confirmed = ConcurrentHashMap.newKeySet();
    private long next;

    Numbered(String name) {
        this.name = name;
    }

    static String queueOf(long number) {
        return number % 50 == 0 ? FORGOTTEN : BUSY;
    }

    long take() {
        return next++;
    }

    String body(long number) {
        return (name + " " + number + " ").repeat(1 + (int) (number * 31 % 400));
    }

    /** Returns the number of one of this publisher's bodies, or -1 for another's. */
    long numberIn(String body) {
        return body.startsWith(name) ? Long.parseLong(body.split(" ", 3)[1]) : -1;
    }
}
