package io.turnout.broker.internal.queue;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whose turn it is: the highest priority first, and round robin within it. A consumer that is found unable to take a
 * message leaves the rotation until it is able again, so busy consumers cost nothing however many there are.
 */
final class RoundRobin {
    private record Level(int priority, ArrayDeque<Link> line) {}

    /** From the highest priority down. */
    private final List<Level> levels = new ArrayList<>(1);

    private int size;

    /** The link that was added to an empty rotation, while it stays alone. Most queues have just that. */
    private @Nullable Link alone;

    boolean isEmpty() {
        return size == 0;
    }

    void add(Link link) {
        lineOf(link.consumer.priority()).addLast(link);
        alone = size++ == 0 ? link : null;
    }

    void remove(Link link) {
        if (lineOf(link.consumer.priority()).remove(link)) {
            alone = null;
            size--;
        }
        for (int i = levels.size() - 1; i >= 0 && link.isClosed(); i--) {
            if (levels.get(i).line().isEmpty()) {
                levels.remove(i);
            }
        }
    }

    void clear() {
        levels.clear();
        alone = null;
        size = 0;
    }

    @Nullable
    Link nextReady() {
        return alone != null && alone.consumer.isReady() ? alone : search();
    }

    private @Nullable Link search() {
        for (int i = 0; i < levels.size(); i++) {
            ArrayDeque<Link> line = levels.get(i).line();
            for (Link link = line.peekFirst(); link != null; link = line.peekFirst()) {
                if (link.consumer.isReady()) {
                    return link;
                }
                line.removeFirst();
                alone = null;
                size--;
                link.consumer.block(link);
            }
        }
        return null;
    }

    /** Sends the link that {@link #nextReady} returned to the back of its line. */
    void rotate(Link link) {
        if (size > 1) {
            ArrayDeque<Link> line = lineOf(link.consumer.priority());
            line.addLast(line.removeFirst());
        }
    }

    private ArrayDeque<Link> lineOf(int priority) {
        int at = 0;
        while (at < levels.size() && levels.get(at).priority() > priority) {
            at++;
        }
        if (at == levels.size() || levels.get(at).priority() != priority) {
            levels.add(at, new Level(priority, new ArrayDeque<>(1)));
        }
        return levels.get(at).line();
    }
}
