package io.turnout.broker.internal;

import io.turnout.broker.internal.store.Message;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.FieldType;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes and reads the {@code x-death} header, as RabbitMQ 3 lays it out: the latest death first. */
final class DeathRecords {
    private static final String HEADER = "x-death";
    private static final String QUEUE = "queue";
    private static final String REASON = "reason";
    private static final String COUNT = "count";

    private DeathRecords() {}

    /** Adds one death to a builder that holds the message's own properties. */
    static void add(PropertiesBuilder builder, EventProperties original, Message message, Queue queue, Death reason) {
        Field header = original.headers().get(HEADER);
        if (header == null) {
            builder.header("x-first-death-reason", reason.label())
                    .header("x-first-death-queue", queue.name)
                    .header("x-first-death-exchange", message.exchange);
        }
        List<@Nullable Object> deaths = new ArrayList<>();
        Map<Object, @Nullable Object> latest = null;
        for (Object death : header != null && header.toObject() instanceof List<?> list ? list : List.of()) {
            if (latest == null
                    && death instanceof Map<?, ?> fields
                    && queue.name.equals(fields.get(QUEUE))
                    && reason.label().equals(fields.get(REASON))) {
                latest = new LinkedHashMap<>(fields);
                latest.put(COUNT, (fields.get(COUNT) instanceof Number count ? count.longValue() : 1) + 1);
            } else {
                deaths.add(death);
            }
        }
        deaths.add(0, latest != null ? latest : describe(original, message, queue, reason));
        builder.header(HEADER, deaths).remove(Property.EXPIRATION);
    }

    /** Tells whether a dead letter has died in this queue before, and no consumer has rejected it since. */
    static boolean isCycle(EventProperties properties, Queue queue) {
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

    private static Map<String, Object> describe(EventProperties original, Message message, Queue queue, Death reason) {
        List<@Nullable Object> keys = new ArrayList<>(List.of(message.key));
        Field copies = original.headers().get(Intake.CC);
        if (copies != null && copies.toObject() instanceof List<?> list) {
            list.stream().filter(String.class::isInstance).forEach(keys::add);
        }
        Map<String, Object> death = new LinkedHashMap<>();
        death.put(COUNT, 1L);
        death.put(REASON, reason.label());
        death.put(QUEUE, queue.name);
        death.put("time", Instant.ofEpochMilli(queue.core.clock.wallMillis()));
        death.put("exchange", message.exchange);
        death.put("routing-keys", keys);
        Slice expiration = original.expiration();
        if (expiration != null) {
            death.put("original-expiration", expiration);
        }
        return death;
    }

    private static boolean says(FieldTable death, String name, String value) {
        Field field = death.get(name);
        return field != null
                && field.type() == FieldType.STRING
                && field.asSlice().contentEquals(value);
    }
}
