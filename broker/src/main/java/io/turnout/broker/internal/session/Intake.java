package io.turnout.broker.internal.session;

import static io.turnout.broker.internal.model.CopyKeys.CC;
import static io.turnout.broker.internal.store.Message.BCC;
import static io.turnout.broker.spi.ReplyCode.CONNECTION_FORCED;
import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.MessageHook;
import io.turnout.broker.internal.loop.Lifecycle;
import io.turnout.broker.internal.loop.TimeSlice;
import io.turnout.broker.internal.loop.Turn;
import io.turnout.broker.internal.model.Access;
import io.turnout.broker.internal.model.CopyKeys;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.model.Names;
import io.turnout.broker.internal.queue.Counters;
import io.turnout.broker.internal.queue.Envelope;
import io.turnout.broker.internal.queue.OwnEvents;
import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Traffic;
import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldType;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.Inlet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks what clients publish, and writes it into the ring. One publish is under way at a time, so they all share it. */
public final class Intake {
    /** A flag beside those of {@link Traffic}: the publish is a part of a transaction. */
    static final int PART = 4;

    /** What it takes to decode, route and record a message, beside its queues. */
    private static final int PUBLISH_STEPS = 4;

    private static final Slice NO_PROPERTIES = new Slice();

    private final OwnEvents own;
    private final Lifecycle lifecycle;
    private final Counters counters;
    private final Inlet inlet;
    private final TimeSlice slice;
    private final Turn turn;
    private final int maxBodyBytes;
    private final @Nullable Interception interception;
    private final EventProperties parsed = new EventProperties();
    private final PropertiesBuilder builder = new PropertiesBuilder();
    private final Message returned = new Message();
    private final Envelope returnEnvelope = new Envelope(null);

    // The publish under way.
    private int flags;
    private boolean mayBePersistent;
    private boolean blind;
    private boolean unroutable;

    public Intake(
            OwnEvents own,
            Lifecycle lifecycle,
            TimeSlice slice,
            Turn turn,
            Counters counters,
            int maxBodyBytes,
            List<MessageHook> hooks) {
        this.own = own;
        this.slice = slice;
        this.turn = turn;
        this.lifecycle = lifecycle;
        this.counters = counters;
        inlet = own.inlet;
        this.maxBodyBytes = maxBodyBytes;
        interception = hooks.isEmpty() ? null : new Interception(hooks);
    }

    /** Tells whether publishes should wait for the ring or the journal, as a socket's do. */
    boolean isBehind() {
        return turn.isBehind();
    }

    /** Has what was published so far reach its queues. */
    void catchUp() {
        turn.catchUp();
    }

    /** Tells whether a message with this key and no headers would reach anything. */
    boolean isRouted(Exchange exchange, Slice key) {
        inlet.begin(exchange, key);
        return inlet.route(key, NO_PROPERTIES) > 0;
    }

    /** Refuses what RabbitMQ would refuse. */
    void check(BrokerSession session, ExchangeEntry exchange, Slice key, Slice properties, int bodyLength) {
        if (bodyLength > maxBodyBytes) {
            throw refusal("message size " + bodyLength + " is larger than the limit of " + maxBodyBytes + " bytes");
        }
        if (key.length() > Names.MAX_NAME_BYTES) {
            throw refusal("the routing key is longer than the limit of " + Names.MAX_NAME_BYTES + " bytes");
        }
        if (interception == null) {
            TokenRequests.refuse(key);
        }
        if (hasAny(properties) && needsChecking()) {
            checkProperties(session);
        }
        if (session.client.access.hasTopicRules()) {
            checkKeys(session.client.access, exchange, key, properties);
        }
    }

    Slice claim(
            BrokerSession session, ExchangeEntry exchange, Slice key, Slice properties, int bodyLength, int options) {
        if (lifecycle.hasEndedIntake()) {
            throw new BrokerException(CONNECTION_FORCED, Broker.STOPPING);
        }
        check(session, exchange, key, properties, bodyLength);
        flags = options;
        return interception == null
                ? stage(session, exchange, key, properties, bodyLength)
                : interception.hold(exchange, key, properties, bodyLength);
    }

    void publish(BrokerSession session) {
        if (interception != null && !stageIntercepted(session, interception)) {
            return;
        }
        own.commit(blind);
        if ((flags & Traffic.CONFIRM) != 0) {
            session.confirms.takeNumber();
        }
        if (session.isOpen() && isTracked()) {
            session.confirms.expectPublish((flags & Traffic.CONFIRM) != 0);
        } else if (isTracked() || blind) {
            own.expectUnawaited();
        }
        if (!isTracked()) {
            session.confirms.onUnnumbered(mayBePersistent);
        }
        if (unroutable && session.isOpen()) {
            session.listener.onReturned(returnEnvelope.wrap(returned, 0, false));
        }
    }

    private boolean stageIntercepted(BrokerSession session, Interception held) {
        if (!held.runHooks(session.client)) {
            if ((flags & Traffic.CONFIRM) != 0) {
                session.confirmPoint();
            }
            return false;
        }
        Slice body = held.body();
        hasAny(held.properties());
        stage(session, held.exchangeEntry(), held.key(), held.properties(), body.length())
                .putBytes(0, body);
        return true;
    }

    /** Routes a message whose properties, if it has any, are {@link #parsed}, and returns the place for its body. */
    private Slice stage(BrokerSession session, ExchangeEntry exchange, Slice key, Slice properties, int bodyLength) {
        inlet.begin(exchange.exchange, key);
        int count = inlet.route(key, properties);
        Slice stored = properties;
        mayBePersistent = false;
        blind = false;
        if (properties.length() > 0 && !parsed.isEmpty()) {
            mayBePersistent = parsed.has(Property.DELIVERY_MODE); // which spares parsing, at the cost of a rare sync

            if (parsed.has(Property.HEADERS)) {
                count = CopyKeys.route(inlet, parsed.headers().get(CC), properties, count);
                Field hidden = parsed.headers().get(BCC);
                if (hidden != null) {
                    blind = true;
                    count = CopyKeys.route(inlet, hidden, properties, count);
                    own.blindCopies.stage(hidden);
                }
            }
            boolean direct = asksForDirectReply();
            stored = blind || direct ? rewrite(session, direct) : properties;
        }
        int eventFlags = EventFlags.FROM_BROKER
                | (exchange.name.isEmpty() ? EventFlags.PRIVATE : 0)
                | (blind ? EventFlags.BLIND_COPIES : 0);
        Slice body = inlet.claim(stored, bodyLength, eventFlags, isTracked() || blind ? own.tag : 0);
        // The publisher pays now for what its message will cost in each queue, since others' messages wait behind it in
        // the ring.
        slice.spend((PUBLISH_STEPS + count) * (1 + TimeSlice.stepsFor(bodyLength)));
        exchange.published++;
        session.deliveries.tally.published++;
        counters.messages.published++;
        counters.unroutable += count == 0 ? 1 : 0;
        unroutable = count == 0 && (flags & Traffic.MANDATORY) != 0;
        if (unroutable) {
            returned.wrap(exchange.key.bytes(), key, stored, body);
        }
        return body;
    }

    private Slice rewrite(BrokerSession session, boolean direct) {
        builder.from(parsed).removeHeader(BCC);
        if (direct) {
            builder.text(Property.REPLY_TO, session.replies.address());
        }
        return builder.encoded();
    }

    private void checkProperties(BrokerSession session) {
        Slice userId = parsed.userId();
        if (userId != null && !userId.contentEquals(session.client.userName)) {
            throw refusal("user_id property set to '" + userId + "' but authenticated user was '"
                    + session.client.userName + "'");
        }
        Slice expiration = parsed.expiration();
        if (expiration != null && Arrival.parseExpiration(expiration) < 0) {
            throw refusal("invalid expiration '" + expiration + "': it must be milliseconds, from 0 to "
                    + Arrival.LONGEST_TTL_MILLIS);
        }
        if (parsed.has(Property.HEADERS)) {
            checkIsArray(CC);
            checkIsArray(BCC);
        }
        if (asksForDirectReply()) {
            session.replies.address();
        }
    }

    private void checkKeys(Access access, ExchangeEntry exchange, Slice key, Slice properties) {
        access.checkTopicWrite(exchange, key);
        if (hasAny(properties) && parsed.has(Property.HEADERS)) {
            checkCopies(access, exchange, parsed.headers().get(CC));
            checkCopies(access, exchange, parsed.headers().get(BCC));
        }
    }

    private static void checkCopies(Access access, ExchangeEntry exchange, @Nullable Field keys) {
        if (keys != null) {
            for (Field key : keys.asArray()) {
                if (CopyKeys.isKey(key)) {
                    access.checkTopicWrite(exchange, key.asSlice());
                }
            }
        }
    }

    private void checkIsArray(String header) {
        Field keys = parsed.headers().get(header);
        if (keys != null && keys.type() != FieldType.ARRAY) {
            throw refusal("invalid message: the header " + header + " must be an array of strings");
        }
    }

    private boolean hasAny(Slice properties) {
        return properties.length() > 0 && !parsed.wrap(properties).isEmpty();
    }

    private boolean needsChecking() {
        return parsed.has(Property.USER_ID)
                || parsed.has(Property.EXPIRATION)
                || parsed.has(Property.HEADERS)
                || parsed.has(Property.REPLY_TO);
    }

    private boolean asksForDirectReply() {
        Slice replyTo = parsed.replyTo();
        return replyTo != null && replyTo.contentEquals(DirectReplies.QUEUE_BYTES);
    }

    private boolean isTracked() {
        return (flags & (Traffic.CONFIRM | PART)) != 0;
    }

    private static BrokerException refusal(String reason) {
        return new BrokerException(PRECONDITION_FAILED, reason);
    }
}
