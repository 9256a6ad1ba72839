package io.turnout.broker.internal;

import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Message;
import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.Inlet;
import java.util.Objects;
import org.agrona.collections.LongArrayQueue;

/**
 * Republishes discarded messages. A durable one stays in its old queue, held, until its dead letter has arrived in the new one,
 * so a crash between the two repeats it and never loses it.
 */
final class DeadLetters {
    private static final System.Logger LOG = System.getLogger(DeadLetters.class.getName());
    private static final Death[] REASONS = Death.values();
    private static final int REASON_BITS = 2;
    private static final int LETTERS_PER_TURN = 1024;

    private final BrokerCore core;
    private final LongArrayQueue waiting = new LongArrayQueue();
    private final EventProperties properties = new EventProperties();
    private final PropertiesBuilder builder = new PropertiesBuilder();
    private final DeathRecords records = new DeathRecords();
    private int arrived;
    private long durableInRing;
    private boolean awaitsJournal;

    DeadLetters(BrokerCore core) {
        this.core = core;
    }

    @SuppressWarnings("EnumOrdinal") // never stored
    void add(long place, Death reason) {
        waiting.addLong(place << REASON_BITS | reason.ordinal());
    }

    /** Allows one more letter this turn, or a full queue under busy publishers would make them faster than they go. */
    void onArrival() {
        arrived++;
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    /** Returns how many entries reading the ring would help to free, since a durable one is held until it comes round. */
    long awaitingRing() {
        return durableInRing == 0 ? 0 : waiting.size() + durableInRing;
    }

    boolean hasWork() {
        return !waiting.isEmpty() && !awaitsJournal && maySend(false);
    }

    /** Lets the old queue give up a durable entry whose dead letter has arrived. */
    void onRouted(long place) {
        durableInRing--;
        queueOf(place).remove(place);
    }

    /** Publishes some of those that wait, and tells whether there were any that it could. */
    boolean send() {
        int owed = arrived;
        arrived = 0;
        int count = 0;
        while (!waiting.isEmpty() && count < owed + LETTERS_PER_TURN && maySend(count < owed) && sendFirst()) {
            count++;
        }
        return count > 0;
    }

    /**
     * With memory exhausted these messages may be all that can free some, so they spill past a full ring: one for each
     * arrival, so that they keep pace, and a few more.
     */
    private boolean maySend(boolean owed) {
        if (core.hasEndedIntake()) {
            return false;
        }
        return core.inlet.hasRoom()
                || (core.storage.isMemoryExhausted(0) && (owed || durableInRing < LETTERS_PER_TURN));
    }

    private Queue queueOf(long place) {
        return (Queue) core.storage.contentsOf(place).owner();
    }

    private boolean sendFirst() {
        long place = waiting.peekLong() >>> REASON_BITS;
        Queue queue = queueOf(place);
        ExchangeEntry exchange = queue.host.findExchange(Objects.requireNonNull(queue.settings.deadLetterExchange));
        Message message = exchange == null ? Message.LOST : queue.contents.load(place);
        awaitsJournal = message == null;
        if (message == null) {
            return false;
        }
        Death reason = REASONS[(int) waiting.pollLong() & ((1 << REASON_BITS) - 1)];
        if (exchange == null || message == Message.LOST) {
            queue.remove(place);
            return true;
        }
        try {
            publish(message, queue, exchange.exchange, reason);
            core.arrivals.onCommitted();
            boolean durable = queue.contents.isDurable(place);
            core.arrivals.expectDeadLetter(durable ? place : Contents.NONE);
            if (durable) {
                durableInRing++;
            } else {
                queue.remove(place);
            }
        } catch (IllegalArgumentException | IllegalStateException e) {
            LOG.log(
                    WARNING,
                    "dropping a message that {0} could not dead-letter: {1}",
                    PeerText.forLog(queue),
                    PeerText.forLog(String.valueOf(e.getMessage())));
            queue.remove(place);
        }
        return true;
    }

    private void publish(Message message, Queue queue, Exchange exchange, Death reason) {
        builder.from(properties.wrap(message.properties));
        records.add(builder, properties, message, queue, reason);
        Slice newKey = queue.settings.deadLetterKey;
        if (newKey != null) {
            builder.removeHeader(Intake.CC);
        }
        Slice key = newKey != null ? newKey : message.key;
        Slice encoded = builder.encoded();
        Inlet inlet = core.inlet;
        inlet.begin(exchange, key);
        Intake.routeCopies(
                inlet, properties.wrap(encoded).headers().get(Intake.CC), encoded, inlet.route(key, encoded));
        // It is some queue's content, so replay through another queue's bindings must not show it.
        Slice body = message.body;
        inlet.claim(encoded, body.length(), EventFlags.PRIVATE | EventFlags.FROM_BROKER, core.arrivals.tag)
                .putBytes(0, body.array(), body.offset(), body.length());
        inlet.commit();
    }
}
