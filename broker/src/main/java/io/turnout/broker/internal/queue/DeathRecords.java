package io.turnout.broker.internal.queue;

import io.turnout.broker.internal.loop.SteadyClock;
import io.turnout.broker.internal.model.CopyKeys;
import io.turnout.broker.internal.store.Message;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.FieldType;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Writes and reads the {@code x-death} header, as RabbitMQ 3 lays it out: the latest death first. It makes no garbage. */
final class DeathRecords {
    private static final String HEADER = "x-death";
    private static final String QUEUE = "queue";
    private static final String REASON = "reason";
    private static final String COUNT = "count";

    private final PropertiesBuilder latest = new PropertiesBuilder();
    private final EventProperties latestView = new EventProperties();
    private final PrependedArray array = new PrependedArray();
    private final SteadyClock clock;
    private Instant second = Instant.EPOCH;

    DeathRecords(SteadyClock clock) {
        this.clock = clock;
    }

    /** Adds one death to a builder that holds the message's own properties. */
    void add(PropertiesBuilder builder, EventProperties original, Message message, Queue queue, Death reason) {
        Field header = original.headers().get(HEADER);
        if (header == null) {
            builder.header("x-first-death-reason", reason.label())
                    .header("x-first-death-queue", queue.name)
                    .header("x-first-death-exchange", message.exchange);
        }
        int repeated = countAgain(header, queue, reason);
        if (repeated == PrependedArray.NONE) {
            describe(original, message, queue, reason);
        }
        FieldTable death = latestView.wrap(latest.encoded()).headers();
        builder.header(HEADER, array.allBut(repeated, death, original.headers().get(HEADER)))
                .remove(Property.EXPIRATION);
    }

    /**
     * Tells whether a dead letter has died in a queue, and no consumer has rejected it since.
     *
     * @param reason that of its death in the source, or null if the properties have that death already
     */
    static boolean isCycle(EventProperties properties, Queue source, @Nullable Death reason, Queue queue) {
        if (reason == Death.REJECTED) {
            return false;
        }
        if (reason != null && source.name.equals(queue.name)) {
            return true;
        }
        Field header = properties.headers().get(HEADER);
        if (header == null || header.type() != FieldType.ARRAY) {
            return false;
        }
        for (Field death : header.asArray()) {
            if (death.type() != FieldType.TABLE || says(death.asTable(), REASON, "rejected")) {
                return false;
            }
            if (says(death.asTable(), QUEUE, queue.name)) {
                return true;
            }
        }
        return false;
    }

    /** Makes an earlier death of the same queue and reason the latest, and returns its index. */
    private int countAgain(@Nullable Field header, Queue queue, Death reason) {
        if (header == null || header.type() != FieldType.ARRAY) {
            return PrependedArray.NONE;
        }
        int index = 0;
        for (Field death : header.asArray()) {
            FieldTable fields = death.type() == FieldType.TABLE ? death.asTable() : null;
            if (fields != null && says(fields, QUEUE, queue.name) && says(fields, REASON, reason.label())) {
                Field count = fields.get(COUNT);
                long before = count != null && count.type().isInteger() ? count.asLong() : 1;
                latest.clear().headers(fields).header(COUNT, before + 1);
                return index;
            }
            index++;
        }
        return PrependedArray.NONE;
    }

    private void describe(EventProperties original, Message message, Queue queue, Death reason) {
        long now = Math.floorDiv(clock.wallMillis(), 1000);
        if (second.getEpochSecond() != now) {
            second = Instant.ofEpochSecond(now);
        }
        latest.clear()
                .header(COUNT, 1L)
                .header(REASON, reason.label())
                .header(QUEUE, queue.name)
                .header("time", second)
                .header("exchange", message.exchange)
                .header(
                        "routing-keys",
                        array.strings(message.key, original.headers().get(CopyKeys.CC)));
        Slice expiration = original.expiration();
        if (expiration != null) {
            latest.header("original-expiration", expiration);
        }
    }

    private static boolean says(FieldTable death, String name, String value) {
        Field field = death.get(name);
        return field != null
                && field.type() == FieldType.STRING
                && field.asSlice().contentEquals(value);
    }
}
