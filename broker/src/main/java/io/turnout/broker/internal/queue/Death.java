package io.turnout.broker.internal.queue;

import java.util.Locale;

/** Why a message was dead-lettered. */
public enum Death {
    REJECTED(1),
    EXPIRED(2),
    MAXLEN(3),
    DELIVERY_LIMIT(4);

    private static final Death[] ALL = values();

    /** Stands for this reason in the journal. */
    final int code;

    private final String label = name().toLowerCase(Locale.ROOT);

    Death(int code) {
        this.code = code;
    }

    static Death ofCode(int code) {
        return ALL[code - 1];
    }

    /** Returns the reason as {@code x-death} spells it. */
    String label() {
        return label;
    }
}
