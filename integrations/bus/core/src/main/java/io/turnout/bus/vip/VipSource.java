package io.turnout.bus.vip;

import java.util.Locale;

/**
 * What an agent's subscription receives.
 *
 * @param prefix for publications, the characters that their topics start with
 */
public record VipSource(Kind kind, String prefix) {
    /** The messages addressed to this agent. */
    public static final VipSource INBOX = new VipSource(Kind.INBOX, "");

    /** The kinds of source. */
    public enum Kind {
        INBOX,
        /** Messages of subsystem {@code pubsub}, whose arguments are {@code publish}, a topic and an envelope. */
        PUBLICATIONS,
        /** For a broker's router: messages that may have reached nobody, each as the error that its sender is due. */
        STRAYS
    }

    public static VipSource publications(String prefix) {
        return new VipSource(Kind.PUBLICATIONS, prefix);
    }

    @Override
    public String toString() {
        return kind == Kind.PUBLICATIONS
                ? "the prefix '" + prefix + "'"
                : "the " + kind.name().toLowerCase(Locale.ROOT);
    }
}
