package io.turnout.broker.internal.queue;

import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.internal.loop.SteadyClock;
import io.turnout.broker.internal.model.CopyKeys;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.store.Message;
import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.Inlet;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the dead letter of one message at a time, routes it, and writes it into the ring. It makes no garbage. */
final class DeadLetterPublisher {
    private static final System.Logger LOG = System.getLogger(DeadLetters.class.getName());

    private final OwnEvents own;
    private final Inlet inlet;
    private final EventProperties properties = new EventProperties();
    private final PropertiesBuilder builder = new PropertiesBuilder();
    private final DeathRecords records;
    private final List<Queue> targets = new ArrayList<>();
    private long failures;

    // The letter that was routed last.
    private Message message = Message.LOST;
    private @Nullable Exchange exchange;
    private Slice key = new Slice();
    private boolean blind;
    private int destinations;

    DeadLetterPublisher(OwnEvents own, SteadyClock clock) {
        records = new DeathRecords(clock);
        this.own = own;
        inlet = own.inlet;
    }

    /** Tells whether a queue that a letter is routed to is worth waiting for. Others' letters must not wait behind one that is not. */
    static boolean isTarget(Queue queue, EventProperties properties, Message letter) {
        return !DeathRecords.isCycle(properties, queue) && queue.couldEverHold(letter.body.length());
    }

    /** Returns false if there is no letter to publish, as when the exchange is missing. */
    boolean route(Queue source, Message dead, Death reason) {
        destinations = 0;
        ExchangeEntry entry = source.deadLetterExchange();
        if (entry == null) {
            return false;
        }
        try {
            route(source, dead, reason, entry.exchange);
            return true;
        } catch (IllegalArgumentException | IllegalStateException e) {
            return fail(source, e);
        }
    }

    /** Returns the queues that the routed letter would go to. The list is reused. */
    List<Queue> targets() {
        targets.clear();
        for (int index = 0; index < destinations; index++) {
            Queue queue = own.routedQueue(index);
            if (queue != null && isTarget(queue, properties, message)) {
                targets.add(queue);
            }
        }
        return targets;
    }

    /** Publishes the routed letter to all its destinations, or to one queue alone. Returns false if it cannot. */
    boolean publish(Queue source, @Nullable Queue onlyTo) {
        // It is some queue's content, so replay through another queue's bindings must not show it.
        int flags = EventFlags.PRIVATE | EventFlags.FROM_BROKER | (blind ? EventFlags.BLIND_COPIES : 0);
        Slice body = message.body;
        try {
            if (onlyTo != null) {
                inlet.begin(Objects.requireNonNull(exchange), key);
                inlet.routeTo(onlyTo.destination);
            }
            inlet.claim(builder.encoded(), body.length(), flags, own.tag).putBytes(0, body);
            own.commit(blind);
        } catch (IllegalArgumentException | IllegalStateException e) {
            return fail(source, e);
        }

        return true;
    }

    private void route(Queue source, Message dead, Death reason, Exchange to) {
        builder.from(properties.wrap(dead.properties));
        records.add(builder, properties, dead, source, reason);
        Slice newKey = source.settings.deadLetterKey;
        if (newKey != null) {
            builder.removeHeader(CopyKeys.CC);
        }
        message = dead;
        exchange = to;
        key = newKey != null ? newKey : dead.key;

        Slice encoded = builder.encoded();
        Field hidden = newKey != null ? null : dead.blindCopies();
        inlet.begin(to, key);
        int count = CopyKeys.route(
                inlet, properties.wrap(encoded).headers().get(CopyKeys.CC), encoded, inlet.route(key, encoded));
        destinations = CopyKeys.route(inlet, hidden, encoded, count);
        blind = hidden != null;
        if (hidden != null) {
            own.blindCopies.stage(hidden);
        }
    }

    private boolean fail(Queue source, RuntimeException cause) {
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
