package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.loop.Scheduler;
import io.turnout.broker.internal.loop.TimeSlice;
import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.Contents;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The consumers of one queue, and the handing out of its messages among them. */
public final class Consumers {
    /** What it takes to add a consumer or to remove one. */
    private static final int LINK_STEPS = 8;

    boolean awaitsStorage;

    private final Queue queue;
    private final Dispatcher dispatcher;
    private final Scheduler.Task task;
    public final List<Link> links = new ArrayList<>(1);
    private final RoundRobin turns = new RoundRobin();

    /** Links that could take a message, but found none for them. */
    private final List<Link> idle = new ArrayList<>(0);

    private int replaying;
    /** The long requeues under way, which must put all their messages back before later ones go out. */
    private int pauses;

    Consumers(Queue queue, Dispatcher dispatcher) {
        this.queue = queue;
        this.dispatcher = dispatcher;
        task = dispatcher.scheduler.newTask(queue::dispatch);
    }

    public int count() {
        return links.size();
    }

    public boolean admits(boolean exclusive) {
        return links.isEmpty() || !(exclusive || links.get(0).consumer.options().exclusive());
    }

    public void add(Link link) {
        dispatcher.scheduler.slice().spend(LINK_STEPS);
        links.add(link);
        if (links.size() == 1 || !queue.settings.singleActiveConsumer) {
            activate(link);
        }
        queue.renewLease();
    }

    public void remove(Link link) {
        dispatcher.scheduler.slice().spend(removalSteps());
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

    /** Ends a deleted queue's consumers, and tells whether any are left. */
    boolean cancelAll(TimeSlice slice) {
        idle.clear();
        turns.clear();
        while (!links.isEmpty() && slice.take(removalSteps())) {
            Link link = links.remove(0);
            link.close();
            link.consumer.onQueueDeleted(link);
        }
        return !links.isEmpty();
    }

    /** Stops deliveries until as many calls of {@link #resume}. */
    public void pause() {
        pauses++;
    }

    public void resume() {
        pauses--;
        dispatchAgain();
    }

    public boolean isPaused() {
        return pauses > 0;
    }

    /** Gives a link a turn again, at the back of the line. */
    void activate(Link link) {
        turns.add(link);
        task.wake();
    }

    void onReplaying(int change) {
        replaying += change;
    }

    void dispatchAgain() {
        wakeIdle();
        task.wake();
    }

    /** Has the queue dispatched once what it has asked of the disk may be there. */
    void dispatchWhenReady() {
        dispatcher.dispatchWhenReady(this);
    }

    /** A publisher pays for the delivery of what it adds to a backlog, or many would outrun a consumer that can keep up. */
    void onArrival(int bytes) {
        wakeIdle();
        if (!turns.isEmpty()) {
            task.wakeFor(2 * (1 + TimeSlice.stepsFor(bytes)));
        }
    }

    void dispatchSoon() {
        task.wake();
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
        if (link == null || replaying + pauses > 0 || link.postpones(arrival.message)) {
            return false;
        }
        if (arrival.message.memo != null && isBetterStored(arrival)) { // only one that fans out has a memo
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

    /** Hands out messages, and tells whether it stopped only because the slice is spent. */
    boolean serve(TimeSlice slice) {
        while (pauses == 0 && (queue.contents.readyCount() > 0 || replaying > 0)) {
            Link link = turns.nextReady();
            if (link == null) {
                break;
            } else if (!slice.take()) {
                return true;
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
                    dispatchWhenReady();
                }
            }
        }
        return false;
    }

    private boolean isBetterStored(Arrival arrival) {
        return dispatcher.isFanOutLong(arrival.message.sequence) && queue.keepsUntilDelivered(arrival);
    }

    /** Removing one searches the lists. */
    private long removalSteps() {
        return LINK_STEPS + links.size() / 64L;
    }
}
