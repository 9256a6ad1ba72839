package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.Contents;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The consumers of one queue, and the handing out of its messages among them. */
public final class Consumers {
    private static final int STEPS_PER_TURN = 1024;

    private final Queue queue;
    private final Dispatcher dispatcher;
    public final List<Link> links = new ArrayList<>(1);
    private final RoundRobin turns = new RoundRobin();

    /** Links that could take a message, but found none for them. */
    private final List<Link> idle = new ArrayList<>(0);

    private int replaying;
    /** Messages that have joined the backlog since the last turn, while a consumer could have taken them. */
    private int arrived;

    Consumers(Queue queue, Dispatcher dispatcher) {
        this.queue = queue;
        this.dispatcher = dispatcher;
    }

    public int count() {
        return links.size();
    }

    public boolean admits(boolean exclusive) {
        return links.isEmpty() || !(exclusive || links.get(0).consumer.options().exclusive());
    }

    public void add(Link link) {
        links.add(link);
        if (links.size() == 1 || !queue.settings.singleActiveConsumer) {
            activate(link);
        }
        queue.renewLease();
    }

    public void remove(Link link) {
        boolean wasFirst = links.get(0) == link;
        links.remove(link);
        idle.remove(link);
        link.close();
        turns.remove(link);
        if (links.isEmpty()) {
            queue.onLastConsumerGone();
        } else if (wasFirst && queue.settings.singleActiveConsumer) {
            Link next = Collections.max(links, Comparator.comparingInt(waiting -> waiting.consumer.priority()));
            links.remove(next);
            links.add(0, next);
            activate(next);
        }
    }

    void cancelAll() {
        List<Link> all = List.copyOf(links);
        links.clear();
        idle.clear();
        turns.clear();
        for (Link link : all) {
            link.close();
            link.consumer.onQueueDeleted(link);
        }
    }

    /** Gives a link a turn again, at the back of the line. */
    void activate(Link link) {
        turns.add(link);
        dispatcher.dispatchSoon(queue);
    }

    boolean areReadingJournal() {
        return replaying > 0 || queue.contents.isReadingJournal();
    }

    /** Backlogs that lie interleaved in the journal take one message each in turn, and so read it in order. */
    boolean takeOneATurn() {
        return queue.contents.isSparse() && replaying == 0;
    }

    void onReplaying(int change) {
        replaying += change;
    }

    void dispatchAgain() {
        wakeIdle();
        dispatcher.dispatchSoon(queue);
    }

    /** Has the queue dispatched once what it has asked of the disk may be there. */
    void dispatchWhenReady() {
        dispatcher.dispatchWhenWritten(queue);
    }

    private void onMoreReady() {
        wakeIdle();
        if (!turns.isEmpty()) {
            dispatcher.dispatchSoon(queue);
        }
    }

    /** Lengthens the backlog's next turn, or busy publishers would outrun consumers that can keep up. */
    void onArrival() {
        onMoreReady();
        if (turns.isEmpty()) {
            return;
        }
        if (areReadingJournal()) {
            dispatcher.lengthenBacklogsShare();
        } else {
            arrived++;
        }
    }

    void wakeIdle() {
        if (!idle.isEmpty()) {
            for (int i = 0; i < idle.size(); i++) {
                turns.add(idle.get(i));
            }
            idle.clear();
        }
    }

    /**
     * The fast path of an empty queue: writes a message from the ring straight to the consumer whose turn it is. It is
     * stored only if it must be acknowledged. Returns false if it has to wait in the queue.
     */
    boolean handOver(Arrival arrival) {
        wakeIdle();
        Link link = turns.nextReady();
        if (link == null || replaying > 0 || link.postpones(arrival.message)) {
            return false;
        }
        if (!link.accepts(arrival.message, false)) {
            return link.consumer.options().dropsFiltered();
        }
        turns.rotate(link);
        link.consumer.deliver(
                link, arrival.message, link.consumer.options().noAck() ? Contents.NONE : queue.store(arrival), false);
        return true;
    }

    void serve() {
        int steps = STEPS_PER_TURN + arrived;
        arrived = 0;
        for (int step = 0; step < steps; step++) {
            Link link = queue.contents.readyCount() > 0 || replaying > 0 ? turns.nextReady() : null;
            if (link == null) {
                return;
            }
            Feed.Outcome outcome = link.feed.serve(link);
            if (outcome == Feed.Outcome.DELIVERED) {
                turns.rotate(link);
            } else if (outcome == Feed.Outcome.BROKEN) {
                link.consumer.cancelByBroker();
            } else if (outcome != Feed.Outcome.SKIPPED) {
                turns.remove(link);
                idle.add(link);
                if (outcome == Feed.Outcome.UNWRITTEN) {
                    dispatcher.dispatchWhenWritten(queue);
                }
            }
            if (takeOneATurn()) {
                break;
            }
        }
        dispatcher.dispatchSoon(queue);
    }
}
