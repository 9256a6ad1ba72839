package io.turnout.engine.internal.dispatch;

import io.turnout.engine.Exchange;
import io.turnout.engine.Overflow;
import io.turnout.engine.spi.Destination;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a subscription asked for. */
record SubscriptionPlan(
        String name,
        Set<Interest> interests,
        int capacity,
        Overflow overflow,
        @Nullable String group,
        boolean byKey) {
    record Interest(Exchange exchange, String pattern, Map<String, ?> arguments) {}

    /** Makes all the bindings, or leaves nothing behind. */
    void bindOrClose(Destination destination, Runnable close) {
        try {
            interests.forEach(wanted -> destination.bind(wanted.exchange, wanted.pattern, wanted.arguments));
        } catch (RuntimeException refused) {
            close.run();
            throw refused;
        }
    }

    Set<String> virtualHosts() {
        return interests.stream()
                .map(interest -> interest.exchange.virtualHost().name())
                .collect(Collectors.toSet());
    }

    boolean canShareRingWith(SubscriptionPlan other) {
        return interests.equals(other.interests)
                && capacity == other.capacity
                && overflow == other.overflow
                && byKey == other.byKey;
    }
}
