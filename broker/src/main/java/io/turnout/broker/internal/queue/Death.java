package io.turnout.broker.internal.queue;

import java.util.Locale;

/** Why a message was dead-lettered. */
public enum Death {
    REJECTED(1),
    EXPIRED(2),
    MAXLEN(3),
    DELIVERY_LIMIT(4);

    /** In place of a reason's code: the entry is a finished dead letter, which no queue has taken yet. */
    static final int COPY = 5;
    /** The same, but another queue has the letter or is owed it, so this goes if its own target does. */
    static final int FURTHER_COPY = 6;

    private static final Death[] ALL = values();

    /** Stands for this reason in the journal. */
    final int code;

    private final String label = name().toLowerCase(Locale.ROOT);

    Death(int code) {
        this.code = code;
    }

    static boolean isCopy(int code) {
        return code >= COPY;
    }

    static Death ofCode(int code) {
        return ALL[code - 1];
    }

    /** Returns the reason as {@code x-death} spells it. */
    String label() {
        return label;
    }
}
