package io.turnout.broker.internal.model;

import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.internal.store.Arrival;
import io.turnout.broker.spi.BrokerException;
import io.turnout.engine.Slice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a queue was declared, checked under RabbitMQ's rules. */
public final class QueueSettings {
    public static final long UNLIMITED = Long.MAX_VALUE;

    private static final String TYPE = "x-queue-type";
    private static final String MESSAGE_TTL = "x-message-ttl";
    private static final String EXPIRES = "x-expires";
    private static final String MAX_LENGTH = "x-max-length";
    private static final String MAX_BYTES = "x-max-length-bytes";
    private static final String OVERFLOW = "x-overflow";
    private static final String MAX_PRIORITY = "x-max-priority";
    private static final String DEAD_EXCHANGE = "x-dead-letter-exchange";
    private static final String DEAD_KEY = "x-dead-letter-routing-key";
    private static final String DEAD_STRATEGY = "x-dead-letter-strategy";
    private static final String SINGLE_ACTIVE = "x-single-active-consumer";
    private static final String DELIVERY_LIMIT = "x-delivery-limit";
    private static final String MAX_AGE = "x-max-age";
    private static final String MODE = "x-queue-mode";
    private static final String RETRY_TYPE = "x-delayed-retry-type";
    private static final long NO_DELIVERY_LIMIT = -1;

    /** What a stream has no use for. */
    private static final List<String> QUEUES_ONLY = List.of(
            MESSAGE_TTL,
            EXPIRES,
            MAX_LENGTH,
            OVERFLOW,
            MAX_PRIORITY,
            DEAD_EXCHANGE,
            DEAD_KEY,
            DEAD_STRATEGY,
            SINGLE_ACTIVE,
            DELIVERY_LIMIT,
            MODE);

    /** What a second declaration must repeat. */
    private static final List<String> COMPARED =
            Stream.concat(QUEUES_ONLY.stream(), Stream.of(MAX_BYTES, MAX_AGE)).toList();

    public final boolean durable;
    public final boolean autoDelete;
    public final Map<String, ?> arguments;
    public final boolean stream;
    public final boolean quorum;
    public final long ttlMillis;
    public final long expiresMillis;
    public final long maxLength;
    public final long maxBytes;
    public final boolean refusesOverflow;
    public final boolean deadLettersRefused;
    /** Whether a dead letter waits here until its targets have taken it. */
    public final boolean deadLettersAtLeastOnce;

    public final int maxPriority;
    public final @Nullable Slice deadLetterExchange;
    public final @Nullable Slice deadLetterKey;
    public final boolean singleActiveConsumer;
    public final long deliveryLimit;
    public final long consumerTimeoutMillis;
    public final String type;

    /** Stored arguments that a new declaration may not have. They have no effect, but a client may repeat them. */
    private Map<String, ?> ignored = Map.of();

    public QueueSettings(
            String subject, boolean durable, boolean exclusive, boolean autoDelete, Map<String, ?> arguments) {
        this.durable = durable;
        this.autoDelete = autoDelete;
        this.arguments = arguments.isEmpty() ? Map.of() : new LinkedHashMap<>(arguments);
        Arguments given = new Arguments(arguments, subject);
        type = given.choice(TYPE, "classic", "quorum", "stream");
        stream = type.equals("stream");
        quorum = type.equals("quorum");
        if ((stream || quorum) && (!durable || exclusive || autoDelete)) {
            String property = autoDelete ? "auto-delete" : exclusive ? "exclusive-owner" : "non-durable";
            throw new BrokerException(PRECONDITION_FAILED, "invalid property '" + property + "' for " + subject);
        }
        for (String name : stream
                ? QUEUES_ONLY
                : quorum ? List.of(MAX_PRIORITY, MODE, MAX_AGE) : List.of(DELIVERY_LIMIT, DEAD_STRATEGY, MAX_AGE)) {
            if (given.has(name)) {
                throw given.invalid(name, "a " + type + " queue does not take it");
            }
        }
        ttlMillis = stream
                ? given.age(MAX_AGE, UNLIMITED)
                : given.number(MESSAGE_TTL, 0, Arrival.LONGEST_TTL_MILLIS, UNLIMITED);
        expiresMillis = given.number(EXPIRES, 1, Arrival.LONGEST_TTL_MILLIS, UNLIMITED);
        maxLength = given.number(MAX_LENGTH, 0, UNLIMITED, UNLIMITED);
        maxBytes = given.number(MAX_BYTES, 0, UNLIMITED, UNLIMITED);
        String overflow = given.choice(OVERFLOW, "drop-head", "reject-publish", "reject-publish-dlx");
        refusesOverflow = overflow.startsWith("reject");
        deadLettersRefused = overflow.endsWith("dlx");
        maxPriority = (int) given.number(MAX_PRIORITY, 0, 255, 0);
        deadLetterExchange = name(given, DEAD_EXCHANGE);
        deadLetterKey = name(given, DEAD_KEY);
        if (deadLetterKey != null && deadLetterExchange == null) {
            throw given.invalid(DEAD_KEY, "it needs " + DEAD_EXCHANGE);
        }
        singleActiveConsumer = given.flag(SINGLE_ACTIVE);
        deliveryLimit = deliveryLimitIn(given);
        consumerTimeoutMillis = AckTimeout.in(given);
        if (!"disabled".equals(given.get(RETRY_TYPE))) {
            given.refuse("delayed retries", RETRY_TYPE, "x-delayed-retry-min", "x-delayed-retry-max");
        }
        given.choice(MODE, "default", "lazy");
        deadLettersAtLeastOnce =
                given.choice(DEAD_STRATEGY, "at-most-once", "at-least-once").equals("at-least-once");
    }

    /** Reads a stored queue, without the arguments that an earlier release accepted and this one refuses. */
    public static QueueSettings recovered(
            String subject, boolean autoDelete, Map<String, ?> stored, Consumer<BrokerException> onIgnored) {
        Map<String, @Nullable Object> kept = new LinkedHashMap<>(stored);
        Map<String, @Nullable Object> ignored = new LinkedHashMap<>();
        while (true) {
            try {
                QueueSettings settings = new QueueSettings(subject, true, false, autoDelete, kept);
                settings.ignored = ignored.isEmpty() ? Map.of() : ignored;
                return settings;
            } catch (InvalidArgumentException refusal) {
                // The type decides what the stored entries mean, so a queue cannot open without it.
                if (refusal.argument.equals(TYPE) || !kept.containsKey(refusal.argument)) {
                    throw refusal;
                }
                ignored.put(refusal.argument, kept.remove(refusal.argument));
                onIgnored.accept(refusal);
            }
        }
    }

    /** Tells whether even a message that is not marked persistent outlasts a restart. */
    public boolean keepsEverything() {
        return stream || quorum;
    }

    public void requireEquivalent(
            Resource queue, boolean declaredDurable, boolean declaredAutoDelete, Map<String, ?> given) {
        Map<String, @Nullable Object> declared = new LinkedHashMap<>(given);
        declared.keySet()
                .removeIf(name -> ignored.containsKey(name) && Arguments.same(given.get(name), ignored.get(name)));
        queue.requireSame("durable", declaredDurable, durable);
        queue.requireSame("auto_delete", declaredAutoDelete, autoDelete);
        queue.requireSame(TYPE, declared.containsKey(TYPE) ? declared.get(TYPE) : "classic", type);
        for (String name : COMPARED) {
            queue.requireSame(name, compared(declared, name), compared(arguments, name));
        }
        // An argument that is not compared is refused all the same, if a new queue could not have it.
        new QueueSettings(queue.toString(), durable, false, autoDelete, declared);
    }

    /** A delivery limit of -1 is the same as none. */
    private static @Nullable Object compared(Map<String, ?> arguments, String name) {
        Object value = arguments.get(name);
        return name.equals(DELIVERY_LIMIT) && Arguments.same(value, NO_DELIVERY_LIMIT) ? null : value;
    }

    private static long deliveryLimitIn(Arguments given) {
        long limit = given.number(DELIVERY_LIMIT, NO_DELIVERY_LIMIT, UNLIMITED, NO_DELIVERY_LIMIT);
        return limit == NO_DELIVERY_LIMIT ? UNLIMITED : limit;
    }

    private static @Nullable Slice name(Arguments given, String argument) {
        String text = given.text(argument);
        Slice bytes = text == null ? null : Slice.of(text);
        if (bytes != null && bytes.length() > Names.MAX_NAME_BYTES) {
            throw given.invalid(argument, "it is longer than " + Names.MAX_NAME_BYTES + " bytes");
        }
        return bytes;
    }
}
