package io.turnout.broker.internal;

import java.util.Locale;

/** Why a message was dead-lettered. */
enum Death {
    REJECTED,
    EXPIRED,
    MAXLEN,
    DELIVERY_LIMIT;

    private final String label = name().toLowerCase(Locale.ROOT);

    /** Returns the reason as {@code x-death} spells it. */
    String label() {
        return label;
    }
}
