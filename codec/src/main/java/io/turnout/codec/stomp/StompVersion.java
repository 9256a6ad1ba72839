package io.turnout.codec.stomp;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The versions of the protocol, oldest first. */
public enum StompVersion {
    /** Has no escapes. */
    V1_0("1.0"),
    /** Escapes line feeds, colons and backslashes in headers. */
    V1_1("1.1"),
    /** Also escapes carriage returns, and lets lines end in CRLF. */
    V1_2("1.2");

    private final String text;

    StompVersion(String text) {
        this.text = text;
    }

    /** Returns the newest version in a comma-separated list, or null if none is known. No list at all means 1.0. */
    public static @Nullable StompVersion newestOf(@Nullable String versions) {
        if (versions == null) {
            return V1_0;
        }
        List<String> offered =
                Arrays.stream(versions.split(",", -1)).map(String::strip).toList();
        return Arrays.stream(values())
                .filter(version -> offered.contains(version.text))
                .reduce((older, newer) -> newer)
                .orElse(null);
    }

    /** Returns the version as headers spell it, such as {@code 1.2}. */
    @Override
    public String toString() {
        return text;
    }
}
