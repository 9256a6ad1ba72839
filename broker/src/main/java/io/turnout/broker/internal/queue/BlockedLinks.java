package io.turnout.broker.internal.queue;

import java.util.ArrayDeque;

/** Links that are out of their queues' round robins because of one obstacle, such as a full socket or a prefetch limit. */
public final class BlockedLinks {
    private static final int FEW = 16;

    private final ArrayDeque<Link> links = new ArrayDeque<>(0);
    private int sweepAt = FEW;

    public boolean isEmpty() {
        return links.isEmpty();
    }

    public void add(Link link) {
        if (links.size() >= sweepAt) { // consumers may come and go for as long as the obstacle stands
            links.removeIf(Link::isClosed);
            sweepAt = FEW + 2 * links.size();
        }
        links.add(link);
    }

    /** Says that the obstacle is gone. */
    public void release() {
        while (!links.isEmpty()) {
            releaseFirst();
        }
    }

    /** Releases the link that has waited longest. */
    public void releaseFirst() {
        Link link = links.remove();
        if (!link.isClosed()) {
            link.queue.consumers.activate(link);
        }
    }
}
