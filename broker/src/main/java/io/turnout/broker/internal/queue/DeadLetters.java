package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.loop.Scheduler;
import io.turnout.broker.internal.loop.SteadyClock;
import io.turnout.broker.internal.loop.TimeSlice;
import io.turnout.broker.internal.loop.Timers;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.internal.store.Storage;
import io.turnout.broker.spi.MemoryBudget;
import java.util.ArrayDeque;
import org.agrona.collections.LongArrayQueue;

/** Decides when dead entries are moved. Until then each stays in its queue, held, and marked as dead for a restart. */
public final class DeadLetters {
    private static final int MOVES_PER_LINE = 64;
    private static final int MOST_EXPIRED_WAITING = 32_768;
    /** So many of a queue's messages may expire however many others wait. */
    private static final int EXPIRED_WAITING_PER_QUEUE = 256;

    private static final long REVIEW_MILLIS = 100;
    /** The heap that a place takes in a growing line. */
    private static final int SLOT_BYTES = 24;

    private final OwnEvents own;
    private final Storage storage;
    private final SteadyClock clock;
    private final MemoryBudget.Account heap;
    private final DeadLetterMoves moves;
    private final Scheduler.Task task;
    private final Timers.Timer reviewTimer;
    private final Runnable onRead = this::onRead;
    private final ArrayDeque<LetterLine> due = new ArrayDeque<>();
    /** The lines whose first message is being read from the journal. */
    private final ArrayDeque<LetterLine> unread = new ArrayDeque<>();
    /** The queues that hold {@code at-least-once} letters. */
    private final ArrayDeque<WaitingLetters> reviewed = new ArrayDeque<>();

    private long held;
    /** Those of the held that a length limit has pushed out, which publishers can make without end. */
    private long overflowed;

    private boolean awaitsRing;
    private boolean holdsPublishers;

    public DeadLetters(
            OwnEvents own,
            Storage storage,
            Persistence persistence,
            Scheduler scheduler,
            Timers timers,
            Counters counters,
            SteadyClock clock,
            MemoryBudget.Account heap) {
        this.own = own;
        this.storage = storage;
        this.clock = clock;
        this.heap = heap;
        moves = new DeadLetterMoves(this, new DeadLetterPublisher(own, persistence, clock), storage, counters, clock);
        task = scheduler.newTask(this::work);
        reviewTimer = timers.newTimer(this::review);
    }

    /** Tells whether any letter can go now. */
    private boolean hasWork() {
        return !due.isEmpty() && !awaitsRing;
    }

    /** Tells whether {@link #pollRing} has something to wait for, of which nothing gives a signal. */
    public boolean pollsRing() {
        return awaitsRing || holdsPublishers;
    }

    /** Takes an entry that has died, or whose death has been recovered. */
    void add(Queue source, long place) {
        hold(source, place);
        WaitingLetters letters = source.waitingLetters();
        if (Death.isCopy(source.contents.death(place))) {
            letters.unrouted.addLong(place); // which puts it before those that had yet to be tried
        } else {
            letters.dying.places.addLong(place);
        }
        schedule(letters.dying);
    }

    /** Allows one more move in the next slice, or a full queue under busy publishers would make letters faster than they go. */
    void onArrival(int bodyBytes) {
        if (hasWork()) {
            task.wakeFor(1 + TimeSlice.stepsFor(bodyBytes));
        }
    }

    /**
     * Tells whether one more message of a queue may expire, and if not has it dispatched when one may. A whole backlog can
     * expire at once, and only its ready entries can be evicted from the heap.
     */
    boolean admitsExpired(Queue source) {
        // Those that wait for a target may take half the account, and leave the rest for publishers to other queues.
        boolean admitted = held < MOST_EXPIRED_WAITING
                || (source.waitingLetters().dying.places.size() < EXPIRED_WAITING_PER_QUEUE
                        && (source.heldLetters < EXPIRED_WAITING_PER_QUEUE
                                || heap.usedBytes() < heap.limitBytes() / 2));
        source.awaitsDeadLetters |= !admitted;
        return admitted;
    }

    /** Gives up the {@code at-least-once} letters of a queue that has been purged or deleted. */
    void onPurged(WaitingLetters letters) {
        letters.onPurged();
        releaseAll(letters.source, letters.dying.places);
        releaseAll(letters.source, letters.unrouted);
        for (LetterLine line : letters.owed.values()) {
            releaseAll(letters.source, line.places);
            passTurn(line);
        }
    }

    /** Tells whether moves wait for room in the ring. It is then read even if memory is exhausted, which they may relieve. */
    boolean awaitsRing() {
        return awaitsRing;
    }

    /**
     * Wakes the moves once the ring has room. While memory is exhausted, or publishers make letters faster than they go, it also
     * keeps in-process publishers from taking that room.
     */
    void pollRing() {
        if (pollsRing()) {
            boolean hold = overflowed > Scheduler.QUANTUM || storage.isMemoryExhausted();
            if (hold != holdsPublishers) {
                holdsPublishers = hold;
                own.holdPublishers(hold);
            }
            if (awaitsRing && own.inlet.hasFreeSlot()) {
                awaitsRing = false;
                task.wake();
            }
        }
    }

    void schedule(LetterLine line) {
        if (!line.isListed) {
            line.isListed = true;
            due.add(line);
            if (!awaitsRing) {
                task.wake();
            }
        }
    }

    /** As in RabbitMQ, an {@code at-least-once} letter counts toward its old queue's limit, which so pushes back on publishers. */
    void hold(Queue source, long place) {
        count(source, place, 1);
        WaitingLetters letters = source.waitingLetters();
        if (source.heldLetters > 0 && !letters.isReviewed) {
            letters.isReviewed = true;
            reviewed.add(letters);
            reviewTimer.fireBy(clock.millis() + REVIEW_MILLIS);
        }
    }

    void release(Queue source, long place) {
        count(source, place, -1);
        source.remove(place);
    }

    /** Has a held letter wait for room in a queue. The lines that wait for one queue take turns. */
    void owe(Queue source, Queue target, long place) {
        LetterLine line = source.waitingLetters().lineFor(target);
        line.places.addLong(place);
        if (line.places.size() == 1) {
            target.owedLetters().add(line);
            schedule(target.owedLetters().element());
        }
    }

    private boolean work(TimeSlice slice) {
        while (hasWork() && !slice.isSpent()) {
            LetterLine line = due.remove();
            line.isListed = false;
            moveSome(line, slice);
            resumeExpiry(line.owner.source);
        }
        return hasWork();
    }

    private void moveSome(LetterLine line, TimeSlice slice) {
        Queue source = line.owner.source;
        for (int count = 0; mayGoOn(line); count++) {
            if (count == MOVES_PER_LINE || !slice.take()) {
                schedule(line);
                return;
            }
            long place = line.places.peekLong();
            Message dead = source.deadLetterExchange() == null ? Message.LOST : source.contents.load(place);
            if (dead == null) {
                awaitRead(line);
                return;
            }
            slice.spend(TimeSlice.stepsFor(dead.body.length()));
            DeadLetterMoves.Outcome outcome = moves.move(line, place, dead);
            if (outcome == DeadLetterMoves.Outcome.RING_FULL) {
                awaitsRing = true;
                schedule(line);
            }
            if (outcome != DeadLetterMoves.Outcome.DONE) {
                return;
            }
            line.places.pollLong();
            if (line.target == null) {
                line.owner.onTried(clock.millis());
            }
            passTurn(line);
        }
    }

    private boolean mayGoOn(LetterLine line) {
        return line.target == null
                ? line.owner.mayGoOn(own.inlet.routingVersion(), clock.millis())
                : !line.places.isEmpty();
    }

    private void passTurn(LetterLine line) {
        if (line.target != null) {
            ArrayDeque<LetterLine> lines = line.target.owedLetters();
            lines.remove(line);
            if (!line.places.isEmpty()) {
                lines.add(line);
            }
            line.target.offerRoom();
        }
    }

    private void resumeExpiry(Queue source) {
        if (source.awaitsDeadLetters && admitsExpired(source)) {
            source.awaitsDeadLetters = false;
            source.consumers.dispatchAgain();
        }
    }

    private void awaitRead(LetterLine line) {
        if (!line.isListed) {
            line.isListed = true;
            unread.add(line);
            if (unread.size() == 1) {
                storage.whenReady(onRead);
            }
        }
    }

    private void onRead() {
        for (LetterLine line = unread.poll(); line != null; line = unread.poll()) {
            line.isListed = false;
            schedule(line);
        }
    }

    /** Has letters tried again if routing has changed. Changes can be frequent, so this looks only now and then. */
    private void review() {
        long routing = own.inlet.routingVersion();
        for (int count = reviewed.size(); count > 0; count--) {
            WaitingLetters letters = reviewed.remove();
            resumeExpiry(letters.source);
            if (letters.isStale(routing)) {
                schedule(letters.dying);
            }
            if (letters.reviewedUnder != routing) {
                letters.reviewedUnder = routing;
                letters.owed.values().removeIf(line -> line.places.isEmpty());
                letters.owed.values().forEach(this::schedule);
            }
            letters.isReviewed = letters.source.heldLetters > 0;
            if (letters.isReviewed) {
                reviewed.add(letters);
                reviewTimer.fireBy(clock.millis() + REVIEW_MILLIS);
            } else {
                letters.owed.clear();
            }
        }
    }

    private void releaseAll(Queue source, LongArrayQueue places) {
        while (!places.isEmpty()) {
            release(source, places.pollLong());
        }
    }

    private void count(Queue source, long place, int change) {
        held += change;
        storage.charge((long) change * SLOT_BYTES);
        if (source.settings.deadLettersAtLeastOnce) {
            source.holdLetters(change, (long) change * source.contents.bodyBytes(place));
        } else if (source.contents.death(place) == Death.MAXLEN.code) {
            overflowed += change;
        }
    }
}
