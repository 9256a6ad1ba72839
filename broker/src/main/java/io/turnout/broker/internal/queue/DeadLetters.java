package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.loop.Lifecycle;
import io.turnout.broker.internal.loop.SteadyClock;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.internal.store.Storage;
import io.turnout.broker.spi.MemoryBudget;
import java.util.ArrayDeque;
import org.agrona.collections.LongArrayQueue;

/**
 * Republishes discarded messages. A durable one stays in its old queue, held, until its dead letter has come round the ring,
 * so a crash between the two repeats it and never loses it. One that no queue takes is then dropped and counted, as in
 * RabbitMQ, unless its queue asks for {@code at-least-once}: see {@link DeadLetterRetries}.
 */
public final class DeadLetters {
    private static final int REASON_BITS = 3;
    private static final int LETTERS_PER_TURN = 1024;
    private static final int MOST_EXPIRED_WAITING = 32 * LETTERS_PER_TURN;
    private static final Admission AT_MOST_ONCE =
            (queue, arrival) -> !DeathRecords.isCycle(arrival.properties(), queue) && queue.offer(arrival, false);

    final DeadLetterRetries retries;

    private final OwnEvents own;
    private final Storage storage;
    private final Lifecycle lifecycle;
    private final Counters counters;
    private final MemoryBudget.Account heap;
    private final DeadLetterPublisher publisher;
    private final LongArrayQueue waiting = new LongArrayQueue();
    /** The queues whose expired messages stay where they are for now. */
    private final ArrayDeque<Queue> expiring = new ArrayDeque<>();

    private int arrived;
    private long heldInRing;
    private boolean awaitsJournal;

    // The letter that is being read from the ring.
    private long arriving;
    private boolean atLeastOnce;

    public DeadLetters(
            OwnEvents own,
            Storage storage,
            Lifecycle lifecycle,
            Counters counters,
            SteadyClock clock,
            MemoryBudget.Account heap) {
        this.heap = heap;
        this.own = own;
        this.storage = storage;
        this.lifecycle = lifecycle;
        this.counters = counters;
        publisher = new DeadLetterPublisher(own, clock);
        retries = new DeadLetterRetries(own, storage, clock, counters, publisher);
    }

    void add(Queue source, long place, Death reason) {
        if (isHeldUntilRouted(source, place)) {
            source.contents.setDeath(place, reason.code);
        }
        if (source.settings.deadLettersAtLeastOnce) {
            retries.onDeath(source, place);
        }
        waiting.addLong(place << REASON_BITS | reason.code);
    }

    /**
     * Tells whether a queue may make one more letter of an expired message, and if not has it dispatched when it may. A whole
     * backlog can expire at once, and takes less memory in its queue than waiting here.
     */
    boolean admitsExpired(Queue source) {
        if (hasRoomForExpired(source)) {
            return true;
        }
        if (!source.awaitsDeadLetters) {
            source.awaitsDeadLetters = true;
            expiring.add(source);
        }
        return false;
    }

    /** Gives up the {@code at-least-once} letters of a queue that has been purged or deleted, but for any in the ring. */
    void onPurged(Queue source) {
        retries.onPurged(source);
        for (int count = source.heldLetters == 0 ? 0 : waiting.size(); count > 0; count--) {
            long letter = waiting.pollLong();
            if (Queue.holding(storage, letter >>> REASON_BITS).equals(source)) {
                retries.remove(letter >>> REASON_BITS);
            } else {
                waiting.addLong(letter);
            }
        }
    }

    /** Allows one more letter this turn, or a full queue under busy publishers would make them faster than they go. */
    void onArrival() {
        arrived++;
    }

    /** Tells whether all have been sent that can be. Those that wait for a target do not count. */
    public boolean isEmpty() {
        return waiting.isEmpty() && !retries.hasWork();
    }

    /** Returns how many entries reading the ring would help to free, since they are held until they come round. */
    long awaitingRing() {
        return heldInRing + retries.inRing() == 0 ? 0 : waiting.size() + heldInRing + retries.memoryInEntries();
    }

    public boolean hasWork() {
        return ((!waiting.isEmpty() && !awaitsJournal) || (retries.hasWork() && !retries.awaitsJournal()))
                && maySend(false);
    }

    /** Returns when those that wait for a target are next looked at. */
    public long nextMillis() {
        return retries.nextMillis();
    }

    /** Returns the rule by which the letter that has come round enters queues. */
    Admission beginArrival(long place, boolean retried) {
        arriving = place;
        heldInRing -= place == Contents.NONE || retried ? 0 : 1;
        atLeastOnce = place != Contents.NONE && Queue.holding(storage, place).settings.deadLettersAtLeastOnce;
        return atLeastOnce ? retries.beginArrival(place, retried) : AT_MOST_ONCE;
    }

    void endArrival(boolean takenByAll) {
        if (atLeastOnce) {
            retries.endArrival();
            return;
        }
        counters.droppedDeadLetters += takenByAll ? 0 : 1;
        if (arriving != Contents.NONE) {
            Queue.holding(storage, arriving).remove(arriving);
        }
    }

    /** Publishes some of those that wait, and tells whether there were any that it could. */
    public boolean send() {
        int owed = arrived;
        arrived = 0;
        // Retries go first, as they are older. Each may take two steps.
        retries.review();
        int retried = 0;
        while (retries.hasWork() && retried < 2 * (owed + LETTERS_PER_TURN) && maySend(false) && retries.step()) {
            retried++;
        }
        int count = 0;
        while (!waiting.isEmpty() && count < owed + LETTERS_PER_TURN && maySend(count < owed) && sendFirst()) {
            count++;
        }
        for (int queues = expiring.size(); queues > 0 && waiting.size() < MOST_EXPIRED_WAITING / 2; queues--) {
            Queue source = expiring.remove();
            source.awaitsDeadLetters = false;
            if (admitsExpired(source)) {
                source.consumers.dispatchAgain();
            }
        }
        return count + retried > 0;
    }

    /**
     * With memory exhausted these messages may be all that can free some, so they spill past a full ring: one for each
     * arrival, so that they keep pace, and a few more.
     */
    private boolean maySend(boolean owed) {
        if (lifecycle.hasEndedIntake()) {
            return false;
        }
        return own.inlet.hasRoom()
                || (storage.isMemoryExhausted(0) && (owed || heldInRing + retries.inRing() < LETTERS_PER_TURN));
    }

    private boolean hasRoomForExpired(Queue source) {
        // Those that wait for a target may take half the account, and leave the rest for publishers to other queues.
        return waiting.size() < MOST_EXPIRED_WAITING
                && (source.heldLetters < LETTERS_PER_TURN || heap.usedBytes() < heap.limitBytes() / 2);
    }

    private boolean sendFirst() {
        long place = waiting.peekLong() >>> REASON_BITS;
        Queue source = Queue.holding(storage, place);
        Message message = source.deadLetterExchange() == null ? Message.LOST : source.contents.load(place);
        awaitsJournal = message == null;
        if (message == null) {
            return false;
        }
        Death reason = Death.ofCode((int) waiting.pollLong() & ((1 << REASON_BITS) - 1));
        if (message != Message.LOST && publisher.route(source, message, reason) && publisher.publish(source, null)) {
            onSent(source, place);
        } else if (source.settings.deadLettersAtLeastOnce) {
            retries.onUnrouted(source, place);
        } else {
            counters.droppedDeadLetters++;
            source.remove(place);
        }
        return true;
    }

    private void onSent(Queue source, long place) {
        if (isHeldUntilRouted(source, place)) {
            heldInRing++;
            own.expectDeadLetter(place, false);
        } else {
            own.expectDeadLetter(Contents.NONE, false);
            source.remove(place);
        }
    }

    private static boolean isHeldUntilRouted(Queue source, long place) {
        return source.settings.deadLettersAtLeastOnce || source.contents.isDurable(place);
    }
}
