package io.turnout.engine.internal;

import io.turnout.engine.ErrorHandler;
import io.turnout.engine.WaitStrategy;
import io.turnout.engine.internal.dispatch.DispatchOptions;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What {@link io.turnout.engine.EngineBuilder} collected. */
public record EngineOptions(
        int lanes,
        int ringSize,
        long ringBytes,
        long spillBytes,
        int maxBodyBytes,
        WaitStrategy waitStrategy,
        ThreadFactory threadFactory,
        Duration stallWarning,
        @Nullable ErrorHandler errorHandler,
        @Nullable LongSupplier clock) {
    DispatchOptions dispatch() {
        return new DispatchOptions(lanes, waitStrategy, threadFactory, stallWarning, errorHandler);
    }
}
