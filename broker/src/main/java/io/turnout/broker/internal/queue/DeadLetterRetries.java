package io.turnout.broker.internal.queue;

import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.internal.loop.SteadyClock;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.internal.store.Storage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.agrona.collections.Long2LongHashMap;
import org.agrona.collections.LongArrayQueue;

/**
 * Keeps each {@code at-least-once} dead letter in its old queue until all the queues that it is routed to, and at least one,
 * have taken it. A retry goes only to a queue that lacks the letter, once that has room for it, so waiting puts no
 * repeats in the ring, the journal or other queues.
 */
final class DeadLetterRetries implements Admission {
    private static final System.Logger LOG = System.getLogger(DeadLetters.class.getName());
    private static final long REVIEW_MILLIS = 100;
    private static final long WARNING_MILLIS = 60_000;
    /** The heap that a number takes in a growing array. */
    private static final int SLOT_BYTES = 24;
    /** In {@link #progress}: a queue has taken the letter. The bits above count the queues that it is still owed to. */
    private static final long TAKEN = 1;

    private static final long OWED_TO_ONE = 2;

    private final OwnEvents own;
    private final Storage storage;
    private final SteadyClock clock;
    private final Counters counters;
    private final DeadLetterPublisher publisher;
    private final List<WaitingLetters> all = new ArrayList<>();
    private final ArrayDeque<WaitingLetters> due = new ArrayDeque<>();
    /** By place, for the letters that have several targets. */
    private final Long2LongHashMap progress = new Long2LongHashMap(OWED_TO_ONE);
    // The retries in the ring, oldest first: where each goes, and the bytes that are reserved for it there.
    private final ArrayDeque<WaitingLetters> resentTo = new ArrayDeque<>();
    private final LongArrayQueue resentBytes = new LongArrayQueue();

    private final LongPredicate hasRoute = this::hasRoute;

    private long slots;
    private long nextReviewMillis;
    private long nextWarningMillis;
    private long reviewedRouting;
    private boolean awaitsJournal;

    // The letter that is being read from the ring.
    private long arriving;
    private boolean arrivesAgain;
    private boolean arrivesBehindOthers;
    private long arrivingProgress;

    DeadLetterRetries(
            OwnEvents own, Storage storage, SteadyClock clock, Counters counters, DeadLetterPublisher publisher) {
        this.own = own;
        this.storage = storage;
        this.clock = clock;
        this.counters = counters;
        this.publisher = publisher;
    }

    boolean hasWork() {
        return !due.isEmpty();
    }

    boolean awaitsJournal() {
        return awaitsJournal;
    }

    int inRing() {
        return resentTo.size();
    }

    /** Returns about how many entries' worth of memory the waiting letters take: their own, and their places in lines. */
    long memoryInEntries() {
        return 2 * slots;
    }

    long nextMillis() {
        return all.isEmpty() ? Arrival.FOR_EVER : nextReviewMillis;
    }

    /** As in RabbitMQ, a waiting letter counts toward its old queue's limit, which so pushes back on publishers. */
    void onDeath(Queue source, long place) {
        source.holdLetters(1, source.contents.bodyBytes(place));
        charge(1);
    }

    void onUnrouted(Queue source, long place) {
        if (source.isDeleted()) {
            remove(place);
        } else {
            WaitingLetters letters = lettersOf(source);
            letters.unrouted.add(place);
            schedule(letters);
        }
    }

    void onRoom(WaitingLetters target) {
        if (!target.owed.isEmpty() && target.queue.hasRoomForLetters(1, 0)) {
            schedule(target);
        }
    }

    /** Gives up the letters that died in a queue that has been purged or deleted. */
    void onPurged(Queue source) {
        if (source.waitingLetters != null) {
            source.waitingLetters.unrouted.removeAll(this::remove);
        }
        for (int i = 0; i < all.size() && source.heldLetters > 0; i++) {
            LongArrayQueue owed = all.get(i).owed;
            for (int count = owed.size(); count > 0; count--) {
                long place = owed.pollLong();
                if (Queue.holding(storage, place).equals(source)) {
                    settle(place, true);
                } else {
                    owed.addLong(place);
                }
            }
            onRoom(all.get(i));
        }
    }

    Admission beginArrival(long place, boolean retried) {
        WaitingLetters older = Queue.holding(storage, place).waitingLetters;
        arriving = place;
        arrivesAgain = retried;
        arrivesBehindOthers = !retried && older != null && older.unrouted.mayHaveRoute(own.inlet.routingVersion());
        arrivingProgress = 0;
        return this;
    }

    @Override
    public boolean offer(Queue target, Arrival arrival) {
        if (arrivesBehindOthers || !DeadLetterPublisher.isTarget(target, arrival.properties(), arrival.message)) {
            return false;
        }
        Queue source = Queue.holding(storage, arriving);
        boolean inLine = target.waitingLetters != null && target.waitingLetters.isOwedAny();
        if (arrivesAgain || (!inLine && target.hasRoomForLetters(1, arrival.message.body.length()))) {
            arrival.isKeptRegardless = true;
            target.offer(arrival, true);
            arrivingProgress |= TAKEN;
            return true;
        }
        if (!source.isDeleted()) {
            owe(target, arriving);
            arrivingProgress += OWED_TO_ONE;
        }
        return false;
    }

    void endArrival() {
        if (arrivesAgain) {
            WaitingLetters target = resentTo.remove();
            target.resent--;
            target.queue.reserve(-1, -resentBytes.pollLong());
            settle(arriving, arrivingProgress == TAKEN);
        } else {
            setProgress(arriving, arrivingProgress);
        }
    }

    /** Has letters tried again if routing has changed. Changes can be frequent, so this looks only now and then. */
    void review() {
        if (all.isEmpty() || clock.millis() < nextReviewMillis) {
            return;
        }
        nextReviewMillis = clock.millis() + REVIEW_MILLIS;
        long routing = own.inlet.routingVersion();
        int kept = 0;
        for (int i = 0; i < all.size(); i++) {
            WaitingLetters letters = all.get(i);
            letters.unrouted.retryIfStale(routing, clock.millis(), hasRoute);
            if (letters.unrouted.hasNext(routing) || (routing != reviewedRouting && !letters.owed.isEmpty())) {
                schedule(letters);
            }
            if (letters.isEmpty()) {
                letters.queue.waitingLetters = null;
            } else {
                all.set(kept++, letters);
            }
        }
        while (all.size() > kept) {
            all.remove(all.size() - 1);
        }
        reviewedRouting = routing;
    }

    /** Moves one letter on, for the queue whose turn it is. Returns false if that has to wait for the journal. */
    boolean step() {
        WaitingLetters letters = due.remove();
        awaitsJournal = false;
        boolean rerouted = rerouteNext(letters);
        if (resendNext(letters) || rerouted || awaitsJournal) {
            due.add(letters);
        } else {
            letters.isDue = false;
        }
        return !awaitsJournal;
    }

    private boolean rerouteNext(WaitingLetters letters) {
        long routing = own.inlet.routingVersion();
        if (!letters.unrouted.hasNext(routing)) {
            return false;
        }
        Queue source = letters.queue;
        long place = letters.unrouted.next();
        ExchangeEntry exchange = source.deadLetterExchange();
        List<Queue> targets = List.of();
        if (exchange != null) {
            Message message = source.contents.load(place);
            if (message == null) {
                awaitsJournal = true;
                return false;
            }
            if (message == Message.LOST) {
                letters.unrouted.removeNext();
                counters.droppedDeadLetters++;
                remove(place);
                return true;
            }
            targets = route(source, place, message);
        }
        if (targets.isEmpty()) {
            letters.unrouted.onNoRoute(routing);
            warn("{0} keeps its dead letters until its dead-letter exchange routes them to a queue", source);
        } else {
            letters.unrouted.removeNext();
            for (int i = 0; i < targets.size(); i++) {
                owe(targets.get(i), place);
            }
            setProgress(place, targets.size() * OWED_TO_ONE);
        }
        return true;
    }

    private boolean resendNext(WaitingLetters letters) {
        if (letters.owed.isEmpty()) {
            return false;
        }
        Queue target = letters.queue;
        long place = letters.owed.peekLong();
        Queue source = Queue.holding(storage, place);
        Message message = source.contents.load(place);
        if (message == null) {
            awaitsJournal = true;
            return false;
        }
        boolean stillRouted =
                message != Message.LOST && route(source, place, message).contains(target);
        if (stillRouted && !target.hasRoomForLetters(1, message.body.length())) {
            warn("dead letters wait in their old queues until {0} has room", target);
            return false;
        }
        letters.owed.pollLong();
        if (stillRouted && publisher.publish(source, target)) {
            letters.resent++;
            target.reserve(1, message.body.length());
            resentTo.add(letters);
            resentBytes.addLong(message.body.length());
            own.expectDeadLetter(place, true);
        } else {
            settle(place, false);
        }
        return true;
    }

    /** Answers yes for a letter that cannot be read just now, which leaves it to the retry. */
    private boolean hasRoute(long place) {
        Queue source = Queue.holding(storage, place);
        if (source.deadLetterExchange() == null) {
            return false;
        }
        Message message = source.contents.load(place);
        return message == null
                || message == Message.LOST
                || !route(source, place, message).isEmpty();
    }

    private void charge(int moreSlots) {
        slots += moreSlots;
        storage.charge((long) moreSlots * SLOT_BYTES);
    }

    private List<Queue> route(Queue source, long place, Message message) {
        return publisher.route(source, message, Death.ofCode(source.contents.death(place)))
                ? publisher.targets()
                : List.of();
    }

    private void owe(Queue target, long place) {
        WaitingLetters letters = lettersOf(target);
        letters.owed.addLong(place);
        charge(1);
        if (letters.owed.size() == 1) {
            schedule(letters);
        }
    }

    /** Ends what a letter owes to one queue, which has taken it or is no longer its target. */
    private void settle(long place, boolean taken) {
        long before = progress.remove(place);
        charge(before == OWED_TO_ONE ? -1 : -3);
        setProgress(place, (before - OWED_TO_ONE) | (taken ? TAKEN : 0));
    }

    private void setProgress(long place, long value) {
        if (value == 0) {
            onUnrouted(Queue.holding(storage, place), place);
        } else if (value == TAKEN) {
            remove(place);
        } else if (value != OWED_TO_ONE) {
            progress.put(place, value);
            charge(2);
        }
    }

    void remove(long place) {
        Queue source = Queue.holding(storage, place);
        source.holdLetters(-1, -source.contents.bodyBytes(place));
        charge(-1);
        source.remove(place);
    }

    private WaitingLetters lettersOf(Queue queue) {
        if (queue.waitingLetters == null) {
            queue.waitingLetters = new WaitingLetters(queue);
            all.add(queue.waitingLetters);
        }
        return Objects.requireNonNull(queue.waitingLetters);
    }

    private void schedule(WaitingLetters letters) {
        if (!letters.isDue) {
            letters.isDue = true;
            due.add(letters);
        }
    }

    private void warn(String message, Queue queue) {
        if (clock.millis() >= nextWarningMillis) {
            nextWarningMillis = clock.millis() + WARNING_MILLIS;
            LOG.log(WARNING, message, PeerText.forLog(queue));
        }
    }
}
