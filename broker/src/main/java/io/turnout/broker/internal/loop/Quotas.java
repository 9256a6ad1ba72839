package io.turnout.broker.internal.loop;

import io.turnout.broker.Limit;
import io.turnout.broker.spi.BrokerSettings;
import io.turnout.broker.spi.MemoryBudget;

/** The limits on the things that clients make. */
public record Quotas(Quota queues, Quota exchanges, Quota bindings, Quota consumers, Quota channels) {
    public static Quotas of(BrokerSettings settings, MemoryBudget.Account memory) {
        return new Quotas(
                new Quota("queues", settings.limit(Limit.QUEUES), memory),
                new Quota("exchanges", settings.limit(Limit.EXCHANGES), memory),
                new Quota("bindings", settings.limit(Limit.BINDINGS), memory),
                new Quota("consumers", settings.limit(Limit.CONSUMERS), memory),
                new Quota("channels", Integer.MAX_VALUE, memory));
    }
}
