package io.turnout.engine.internal.dispatch;

import io.turnout.engine.ErrorHandler;
import io.turnout.engine.WaitStrategy;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** The engine's options that concern delivery. */
public record DispatchOptions(
        int lanes,
        WaitStrategy waitStrategy,
        ThreadFactory threadFactory,
        Duration stallWarning,
        @Nullable ErrorHandler errorHandler) {}
