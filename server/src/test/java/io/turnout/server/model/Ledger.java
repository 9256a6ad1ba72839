package io.turnout.server.model;

import java.util.Map;
import java.util.TreeMap;

/** The date in a play, and how often each thing has happened. */
final class Ledger {
    final Map<String, Long> counts = new TreeMap<>();
    int day;

    void note(String what) {
        note(what, 1);
    }

    void note(String what, long times) {
        if (times > 0) {
            counts.merge(what, times, Long::sum);
        }
    }
}
