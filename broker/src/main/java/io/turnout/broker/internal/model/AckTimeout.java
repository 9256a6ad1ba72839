package io.turnout.broker.internal.model;

import io.turnout.broker.internal.store.Arrival;

/** The argument by which a queue or a consumer limits how long a delivery may stay unsettled. */
public final class AckTimeout {
    public static final String ARGUMENT = "x-consumer-timeout";

    /** Stands for an absent {@link #ARGUMENT}. */
    public static final long UNSET = -1;

    private AckTimeout() {}

    /** Returns the milliseconds that the arguments give, or {@link #UNSET}. */
    public static long in(Arguments arguments) {
        return Math.min(arguments.number(ARGUMENT, 0, Long.MAX_VALUE, UNSET), Arrival.LONGEST_TTL_MILLIS);
    }
}
