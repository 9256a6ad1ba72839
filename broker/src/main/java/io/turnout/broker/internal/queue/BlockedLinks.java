package io.turnout.broker.internal.queue;

import java.util.ArrayList;
import java.util.List;

/** Links that are out of their queues' round robins because of one obstacle, such as a full socket or a prefetch limit. */
public final class BlockedLinks {
    private static final int FEW = 16;

    private final List<Link> links = new ArrayList<>(0);

    private int sweepAt = FEW;

    public void add(Link link) {
        if (links.size() >= sweepAt) { // consumers may come and go for as long as the obstacle stands
            links.removeIf(Link::isClosed);
            sweepAt = FEW + 2 * links.size();
        }
        links.add(link);
    }

    /** Says that the obstacle is gone. */
    public void release() {
        if (!links.isEmpty()) {
            for (int i = 0; i < links.size(); i++) {
                Link link = links.get(i);
                if (!link.isClosed()) {
                    link.queue.consumers.activate(link);
                }
            }
            links.clear();
        }
    }
}
