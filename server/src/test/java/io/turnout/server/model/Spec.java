package io.turnout.server.model;

import static io.turnout.server.model.Message.FOR_EVER;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * How a queue is declared. Queues come in chains, each dead-lettering into the next. The few mixes that {@link #chain} leaves
 * out are those whose outcome depends on the server's timing.
 */
final class Spec {
    static final int UNLIMITED = Integer.MAX_VALUE;

    final String name;
    String type = "classic";
    boolean durable = true;
    int maxPriority;
    int maxLength = UNLIMITED;
    int maxBytes = UNLIMITED;
    String overflow = "drop-head";
    int deliveryLimit = UNLIMITED;
    /** Whether it has a time to live, or takes messages with one. */
    boolean expires;

    int ttlDays = FOR_EVER;
    String deadLetterTo = "";
    boolean atLeastOnce;

    Spec(String name) {
        this.name = name;
    }

    /** A chain that may lose no message, whatever the timing. */
    static List<Spec> lossless() {
        Spec source = new Spec("source");
        source.type = "quorum";
        source.atLeastOnce = true;
        source.deadLetterTo = "target";
        Spec target = new Spec("target");
        target.maxLength = 40;
        target.overflow = "reject-publish";
        return List.of(source, target);
    }

    /** A queue with no limit, whose backlog expires into another. */
    static List<Spec> backlog() {
        Spec backlog = new Spec("backlog");
        backlog.expires = true;
        backlog.ttlDays = 3;
        backlog.deadLetterTo = "expired";
        return List.of(backlog, new Spec("expired"));
    }

    static List<Spec> stream(String name, int maxBytes, int maxAgeDays) {
        Spec stream = new Spec(name);
        stream.type = "stream";
        stream.maxBytes = maxBytes;
        stream.ttlDays = maxAgeDays;
        return List.of(stream);
    }

    static List<Spec> chain(String name, Random random) {
        List<Spec> chain = new ArrayList<>();
        int length = 2 + random.nextInt(2);
        int expiring = random.nextInt(length); // one alone, or a target's expiry would race with its arrivals
        for (int i = 0; i < length; i++) {
            Spec spec = new Spec(name + i);
            boolean isLast = i == length - 1;
            boolean getsRetries = i > 0 && chain.get(i - 1).atLeastOnce;
            spec.deadLetterTo = !isLast ? name + (i + 1) : random.nextBoolean() ? "nowhere" : "";
            spec.expires = i == expiring;
            spec.ttlDays = spec.expires && random.nextBoolean() ? 1 + random.nextInt(3) : FOR_EVER;
            if (random.nextInt(4) > 0) {
                spec.maxLength = random.nextInt(3) > 0 ? 1 + random.nextInt(1 << random.nextInt(4, 12)) : UNLIMITED;
                spec.maxBytes = spec.maxLength == UNLIMITED ? random.nextInt(64 << 10, 512 << 10) : UNLIMITED;
                spec.overflow = List.of("drop-head", "reject-publish", "reject-publish-dlx")
                        .get(random.nextInt(3));
            }
            if (random.nextInt(5) < 2) {
                spec.type = "quorum";
                spec.overflow = spec.overflow.replace("-dlx", "");
                spec.deliveryLimit = random.nextInt(3);
                // Its waiting letters take up room, so their leaving would race with letters that do not wait for any.
                spec.atLeastOnce = !isLast && random.nextInt(3) > 0 && (i == 0 || getsRetries || !spec.refuses());
            } else {
                spec.durable = random.nextInt(6) > 0;
                // No order is promised among priorities that expire together, nor for a retry that comes amid
                // deliveries.
                boolean mayRank = (isLast || !spec.expires) && !(getsRetries && spec.refuses());
                spec.maxPriority = mayRank && random.nextBoolean() ? 1 + random.nextInt(4) : 0;
                // Dropping the front of one priority would race with the expiry of another.
                spec.expires &= spec.maxPriority == 0 || spec.refuses() || !spec.hasLimit();
                spec.ttlDays = spec.expires ? spec.ttlDays : FOR_EVER;
            }
            chain.add(spec);
        }
        return chain;
    }

    boolean isStream() {
        return type.equals("stream");
    }

    boolean refuses() {
        return overflow.startsWith("reject");
    }

    boolean hasLimit() {
        return maxLength != UNLIMITED || maxBytes != UNLIMITED;
    }

    Map<String, Object> arguments() {
        Map<String, Object> arguments = new TreeMap<>(Map.of(
                "x-queue-type", type,
                "x-max-length", maxLength,
                "x-max-length-bytes", maxBytes,
                "x-delivery-limit", deliveryLimit));
        arguments.values().removeIf(value -> value.equals(UNLIMITED));
        if (ttlDays != FOR_EVER) {
            long millis = Message.millisOf(ttlDays);
            arguments.putAll(isStream() ? Map.of("x-max-age", millis / 1000 + "s") : Map.of("x-message-ttl", millis));
        }
        if (refuses()) {
            arguments.put("x-overflow", overflow);
        }
        if (maxPriority > 0) {
            arguments.put("x-max-priority", maxPriority);
        }
        if (!deadLetterTo.isEmpty()) {
            arguments.putAll(Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", deadLetterTo));
        }
        if (atLeastOnce) {
            arguments.put("x-dead-letter-strategy", "at-least-once");
        }
        return arguments;
    }

    @Override
    public String toString() {
        return name + (durable ? " " : " (not durable) ") + arguments();
    }
}
