package io.turnout.broker.internal;

import java.util.PriorityQueue;

/**
 * The queues that wait to read from the journal, in the order of a lift: each sweep serves them by where their next
 * message lies. Backlogs that are interleaved there thus read each batch once between them, however far apart they began.
 */
final class Backlogs {
    /** A queue that has had so many turns waits for the next sweep, so that those further on get theirs. */
    private static final int TURNS_PER_SWEEP = 256;

    /** A queue's place in line. */
    static final class Stop implements Comparable<Stop> {
        private final Queue queue;
        private long sweep;
        private long location;
        private int turns;

        Stop(Queue queue) {
            this.queue = queue;
        }

        @Override
        public int compareTo(Stop other) {
            return sweep != other.sweep ? Long.compare(sweep, other.sweep) : Long.compare(location, other.location);
        }
    }

    private final PriorityQueue<Stop> line = new PriorityQueue<>();
    private long sweep;
    private long location = Long.MIN_VALUE;

    boolean isEmpty() {
        return line.isEmpty();
    }

    void add(Queue queue) {
        Stop stop = queue.stop;
        stop.location = queue.contents.headLocation();
        boolean hadItsShare = stop.sweep == sweep && (stop.turns >= TURNS_PER_SWEEP || !queue.consumers.takeOneATurn());
        long next = hadItsShare || stop.location < location ? sweep + 1 : sweep;
        if (next != stop.sweep) {
            stop.sweep = next;
            stop.turns = 0;
        }
        line.add(stop);
    }

    Queue remove() {
        Stop stop = line.remove();
        sweep = stop.sweep;
        location = stop.location;
        stop.turns++;
        return stop.queue;
    }
}
