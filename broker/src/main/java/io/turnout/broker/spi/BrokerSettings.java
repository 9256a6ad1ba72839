package io.turnout.broker.spi;

import io.turnout.broker.Limit;
import io.turnout.broker.LoginHook;
import io.turnout.broker.MessageHook;
import io.turnout.broker.Users;
import io.turnout.journal.Journal;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a broker is made from, besides its engine.
 *
 * @param journal null to keep everything in memory
 * @param memory a new budget, which the broker and its listeners keep up to date
 * @param clock decides when messages and queues expire
 * @param limits those that are not at their defaults
 */
public record BrokerSettings(
        @Nullable Journal journal,
        Users users,
        List<LoginHook> loginHooks,
        List<MessageHook> messageHooks,
        MemoryBudget memory,
        InstantSource clock,
        Map<Limit, Integer> limits) {
    public int limit(Limit limit) {
        return limits.getOrDefault(limit, limit.byDefault());
    }

    /** Returns 40% of the largest heap, which by default is also the JVM's limit on direct memory. */
    public static long defaultMemoryLimitBytes() {
        return Runtime.getRuntime().maxMemory() / 5 * 2;
    }
}
