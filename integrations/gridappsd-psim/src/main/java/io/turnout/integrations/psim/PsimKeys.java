package io.turnout.integrations.psim;

/** Where PSIM's events and commands go. */
public final class PsimKeys {
    /** The exchange of commands. That of events is {@code amq.topic}. */
    public static final String COMMAND_EXCHANGE = "amq.direct";

    private PsimKeys() {}

    /**
     * Returns {@code psim.event.<SourceType>.<SourceId>.<Action>}. A dot in a field is written {@code %2E}, and a percent
     * sign {@code %25}, so that the key has five words: camera {@code 1.2} is not taken for camera {@code 1}.
     */
    public static String event(PsimEvent event) {
        return "psim.event." + word(event.type()) + "." + word(event.id()) + "." + word(event.action());
    }

    /** Returns {@code psim.<ComputerName>}, in which case matters. */
    public static String command(String computerName) {
        if (computerName.isEmpty()) {
            throw new IllegalArgumentException("the computer's name is empty");
        }
        return "psim." + computerName;
    }

    private static String word(String field) {
        return field.replace("%", "%25").replace(".", "%2E");
    }
}
