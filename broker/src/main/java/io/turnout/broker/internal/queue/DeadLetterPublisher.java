package io.turnout.broker.internal.queue;

import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.internal.loop.SteadyClock;
import io.turnout.broker.internal.model.CopyKeys;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.Inlet;
import io.turnout.engine.spi.RingReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes the dead letter of one message at a time, routes it, and shows it to the ring, which gives it its sequence and takes it
 * to subscribers and the journal. It makes no garbage.
 */
final class DeadLetterPublisher {
    private static final System.Logger LOG = System.getLogger(DeadLetters.class.getName());

    /** The queues that the letter is routed to, but for those that are deleted or would make a cycle. */
    final List<Queue> targets = new ArrayList<>();

    private final OwnEvents own;
    private final Inlet inlet;
    /** Those of the message before this death, which as a rule are much quicker to search than the letter's. */
    private final EventProperties properties = new EventProperties();

    private final PropertiesBuilder builder = new PropertiesBuilder();
    private final DeathRecords records;
    private final Arrival arrival = new Arrival();
    private final RingReader.Visitor wrap;
    private long failures;

    // The letter that was routed last.
    private Message message = Message.LOST;
    private @Nullable Exchange exchange;
    private Slice key = new Slice();
    private Slice encoded = new Slice();
    private @Nullable Field blindKeys;
    private boolean reachesAll;

    DeadLetterPublisher(OwnEvents own, Persistence persistence, SteadyClock clock) {
        records = new DeathRecords(clock);
        this.own = own;
        inlet = own.inlet;
        wrap = (event, matches) -> arrival.wrap(event, persistence.records(event, matches), targets.size() > 1);
    }

    /**
     * Returns false if there is no letter to publish, as when the exchange is missing.
     *
     * @param reason null if the message is a dead letter already
     */
    boolean route(Queue source, Message dead, @Nullable Death reason) {
        targets.clear();
        ExchangeEntry entry = source.deadLetterExchange();
        if (entry == null || dead == Message.LOST) {
            return false;
        }
        try {
            make(source, dead, reason);
            findTargets(source, entry.exchange, reason);
            return true;
        } catch (IllegalArgumentException | IllegalStateException e) {
            return fail(source, e);
        }
    }

    /** Tells whether the letter has a destination, and no queue was left out of its targets. */
    boolean reachesAll() {
        return reachesAll;
    }

    /** Keeps the routed letter from subscribers, who have seen it before. */
    void hideFromSubscribers() {
        inlet.begin(Objects.requireNonNull(exchange), key);
        for (int i = 0; i < targets.size(); i++) {
            inlet.routeTo(targets.get(i).destination);
        }
    }

    /** Has the journal record the routed letter if this queue needs that. */
    void recordFor(Queue queue) {
        inlet.routeTo(queue.destination);
    }

    /** Writes the routed letter, to be sent next. Returns false if the engine does not take it. */
    boolean stage(Queue source) {
        // It is some queue's content, so replay through another queue's bindings must not show it.
        int flags = EventFlags.PRIVATE | EventFlags.FROM_BROKER;
        try {
            inlet.claim(encoded, message.body.length(), flags, own.letterTag).putBytes(0, message.body);
            return true;
        } catch (IllegalArgumentException | IllegalStateException e) {
            return fail(source, e);
        }
    }

    /** Returns the staged letter as queues take it, or null if the ring is full. */
    @Nullable
    Arrival send() {
        if (!own.trySend(wrap)) {
            return null;
        }
        if (blindKeys != null) {
            arrival.addBlindCopies(blindKeys);
        }
        return arrival;
    }

    private void make(Queue source, Message dead, @Nullable Death reason) {
        Slice newKey = source.settings.deadLetterKey;
        message = dead;
        key = newKey != null ? newKey : dead.key;
        blindKeys = newKey != null ? null : dead.blindCopies();
        encoded = dead.properties;
        properties.wrap(dead.properties);
        if (reason != null) {
            builder.from(properties);
            records.add(builder, properties, dead, source, reason);
            if (newKey != null) {
                builder.removeHeader(CopyKeys.CC);
            }
            encoded = builder.encoded();
        }
    }

    private void findTargets(Queue source, Exchange to, @Nullable Death reason) {
        exchange = to;
        inlet.begin(to, key);
        int count = inlet.route(encoded);
        if (source.settings.deadLetterKey == null) {
            count = CopyKeys.route(inlet, properties.headers().get(CopyKeys.CC), encoded, count);
            count = CopyKeys.route(inlet, blindKeys, encoded, count);
        }
        reachesAll = true;
        int deleted = 0;
        for (int index = 0; index < count; index++) {
            Queue queue = own.routedQueue(index);
            if (queue != null && queue.isDeleted()) { // its last bindings are on their way out
                deleted++;
            } else if (queue != null && DeathRecords.isCycle(properties, source, reason, queue)) {
                reachesAll = false;
            } else if (queue != null) {
                targets.add(queue);
            }
        }
        reachesAll &= count > deleted;
    }

    private boolean fail(Queue source, RuntimeException cause) {
        targets.clear();
        if (Long.bitCount(++failures) == 1) {
            LOG.log(
                    WARNING,
                    "{0} could not dead-letter a message ({1} so far): {2}",
                    PeerText.forLog(source),
                    failures,
                    PeerText.forLog(String.valueOf(cause.getMessage())));
        }
        return false;
    }
}
