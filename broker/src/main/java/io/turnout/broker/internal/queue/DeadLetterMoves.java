package io.turnout.broker.internal.queue;

import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.internal.loop.SteadyClock;
import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.internal.store.Storage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves a dead entry from its queue into its targets, in one step and one record. What an {@code at-most-once} letter cannot
 * enter is dropped and counted, as in RabbitMQ. An {@code at-least-once} letter leaves a copy in its old queue for each target
 * that is full, or one for want of any target. A copy knows whom it is for, so no other queue gets the letter again.
 */
final class DeadLetterMoves {
    enum Outcome {
        /** The entry has left its line. */
        DONE,
        TARGET_FULL,
        RING_FULL
    }

    private static final System.Logger LOG = System.getLogger(DeadLetters.class.getName());
    private static final long WARNING_MILLIS = 60_000;

    private final DeadLetters letters;
    private final DeadLetterPublisher publisher;
    private final List<Queue> targets;
    private final List<Queue> fullTargets = new ArrayList<>();
    private final Storage storage;
    private final Counters counters;
    private final SteadyClock clock;
    private long nextWarningMillis;

    DeadLetterMoves(
            DeadLetters letters, DeadLetterPublisher publisher, Storage storage, Counters counters, SteadyClock clock) {
        this.letters = letters;
        this.publisher = publisher;
        this.storage = storage;
        this.counters = counters;
        this.clock = clock;
        targets = publisher.targets;
    }

    /** Moves the first entry of a line. The message is {@link Message#LOST} too if its exchange is missing. */
    Outcome move(LetterLine line, long place, Message dead) {
        Queue source = line.owner.source;
        int death = source.contents.death(place);
        boolean routed = publisher.route(source, dead, Death.isCopy(death) ? null : Death.ofCode(death));
        if (!source.settings.deadLettersAtLeastOnce || (dead == Message.LOST && source.deadLetterExchange() != null)) {
            if (routed && publisher.stage(source)) {
                return send(source, place);
            }
            counters.droppedDeadLetters++;
            letters.release(source, place);
            return Outcome.DONE;
        }
        keepTargetsThatCouldHold(dead.body.length());
        if (Death.isCopy(death)) {
            return retry(line, place, death, dead.body.length());
        }
        setAsideFullTargets(dead.body.length());
        return routed ? sendOrKeep(source, place) : keepUnrouted(source, place);
    }

    private Outcome retry(LetterLine line, long place, int death, int bodyBytes) {
        Queue source = line.owner.source;
        if (targets.isEmpty()) {
            return keepUnrouted(source, place);
        }
        Queue addressee = line.target != null ? line.target : findAddressee(source, place);
        if (addressee != null && targets.contains(addressee)) {
            if (line.target == null) {
                letters.owe(source, addressee, place);
                return Outcome.DONE;
            }
            if (!addressee.hasRoomForLetters(1, bodyBytes)) {
                warn("dead letters wait in their old queues until {0} has room", addressee);
                return Outcome.TARGET_FULL;
            }
            targets.clear();
            targets.add(addressee);
            fullTargets.clear();
        } else if (death == Death.FURTHER_COPY) {
            letters.release(source, place);
            return Outcome.DONE;
        } else {
            setAsideFullTargets(bodyBytes);
        }
        publisher.hideFromSubscribers();
        return sendOrKeep(source, place);
    }

    private @Nullable Queue findAddressee(Queue source, long place) {
        for (int i = 0; i < targets.size(); i++) {
            if (source.contents.isFor(place, targets.get(i).contents)) {
                return targets.get(i);
            }
        }
        return null;
    }

    /** Others' letters must not wait behind one that can never go. */
    private void keepTargetsThatCouldHold(int bodyBytes) {
        for (int i = targets.size() - 1; i >= 0; i--) {
            if (!targets.get(i).couldEverHold(bodyBytes)) {
                targets.remove(i);
            }
        }
    }

    private void setAsideFullTargets(int bodyBytes) {
        fullTargets.clear();
        for (int i = targets.size() - 1; i >= 0; i--) {
            Queue target = targets.get(i);
            if (target.isOwedLetters() || !target.hasRoomForLetters(1, bodyBytes)) {
                fullTargets.add(targets.remove(i));
            }
        }
    }

    private Outcome sendOrKeep(Queue source, long place) {
        if (targets.isEmpty() || !fullTargets.isEmpty()) {
            publisher.recordFor(source);
        }
        return publisher.stage(source) ? send(source, place) : keepUnrouted(source, place);
    }

    private Outcome send(Queue source, long place) {
        Arrival letter = publisher.send();
        if (letter == null) {
            return Outcome.RING_FULL;
        }
        boolean atLeastOnce = source.settings.deadLettersAtLeastOnce;
        letter.isKeptRegardless = atLeastOnce;
        storage.beginMove();
        try {
            boolean takenByAll = publisher.reachesAll();
            for (int i = 0; i < targets.size(); i++) {
                takenByAll &= targets.get(i).offer(letter, atLeastOnce);
            }
            if (atLeastOnce) {
                keepCopies(source, letter);
            } else if (!takenByAll) {
                counters.droppedDeadLetters++;
            }
            letters.release(source, place);
        } finally {
            storage.finish(letter);
        }
        storage.endMove();
        return Outcome.DONE;
    }

    private void keepCopies(Queue source, Arrival letter) {
        if (targets.isEmpty() && fullTargets.isEmpty()) {
            long copy = source.store(letter);
            source.contents.setDeath(copy, Death.COPY, null);
            letters.hold(source, copy);
            keepUnrouted(source, copy);
        }
        for (int i = 0; i < fullTargets.size(); i++) {
            Queue target = fullTargets.get(i);
            long copy = source.store(letter);
            int kind = targets.isEmpty() && i == 0 ? Death.COPY : Death.FURTHER_COPY;
            source.contents.setDeath(copy, kind, target.contents);
            letters.hold(source, copy);
            letters.owe(source, target, copy);
        }
    }

    private Outcome keepUnrouted(Queue source, long place) {
        warn("{0} keeps its dead letters until its dead-letter exchange routes them to a queue", source);
        source.waitingLetters().unrouted.addLong(place);
        return Outcome.DONE;
    }

    private void warn(String message, Queue queue) {
        if (clock.millis() >= nextWarningMillis) {
            nextWarningMillis = clock.millis() + WARNING_MILLIS;
            LOG.log(WARNING, message, PeerText.forLog(queue));
        }
    }
}
