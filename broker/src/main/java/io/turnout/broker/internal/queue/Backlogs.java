package io.turnout.broker.internal.queue;

import java.util.PriorityQueue;

/**
 * The queues that wait to read from the journal, in elevator order: each sweep serves them by where their next
 * message lies. Backlogs that are interleaved there thus read each batch once between them, however far apart they began.
 */
final class Backlogs {
    /** A queue that has had so many turns waits for the next sweep, so that those further on get theirs. */
    private static final int TURNS_PER_SWEEP = 256;

    /** A queue's place in line. */
    static final class Position implements Comparable<Position> {
        private final Queue queue;
        private long sweep;
        private long location;
        private int turns;

        Position(Queue queue) {
            this.queue = queue;
        }

        @Override
        public int compareTo(Position other) {
            return sweep != other.sweep ? Long.compare(sweep, other.sweep) : Long.compare(location, other.location);
        }
    }

    private final PriorityQueue<Position> line = new PriorityQueue<>();
    private long sweep;
    private long location = Long.MIN_VALUE;

    boolean isEmpty() {
        return line.isEmpty();
    }

    void add(Queue queue) {
        Position position = queue.backlogPosition;
        position.location = queue.contents.headLocation();
        boolean hadItsShare =
                position.sweep == sweep && (position.turns >= TURNS_PER_SWEEP || !queue.consumers.takeOneATurn());
        long next = hadItsShare || position.location < location ? sweep + 1 : sweep;
        if (next != position.sweep) {
            position.sweep = next;
            position.turns = 0;
        }
        line.add(position);
    }

    Queue remove() {
        Position position = line.remove();
        sweep = position.sweep;
        location = position.location;
        position.turns++;
        return position.queue;
    }
}
