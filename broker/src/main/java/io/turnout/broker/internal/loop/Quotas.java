package io.turnout.broker.internal.loop;

import io.turnout.broker.Limit;
import io.turnout.broker.spi.BrokerSettings;

/** The limits on how many things clients may make. */
public record Quotas(Quota queues, Quota exchanges, Quota bindings, Quota consumers) {
    public static Quotas of(BrokerSettings settings) {
        return new Quotas(
                new Quota(Limit.QUEUES, settings),
                new Quota(Limit.EXCHANGES, settings),
                new Quota(Limit.BINDINGS, settings),
                new Quota(Limit.CONSUMERS, settings));
    }
}
