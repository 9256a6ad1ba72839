package io.turnout.transport.stomp.internal.websocket;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The web pages that may connect. Any page that a user visits can dial this server from inside their network, so none
 * is trusted for sharing the server's host name, which a page's owner can point anywhere.
 */
public record Origins(Set<String> allowed) {
    private static final String ANY = "*";
    private static final Pattern ORIGIN = Pattern.compile("[a-z][a-z0-9+.-]*://[^/?#*@\\s]+");
    private static final Pattern LOOPBACK = Pattern.compile("https?://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

    public static Origins of(List<String> entries) {
        Set<String> allowed = entries.stream().map(Origins::normalize).collect(Collectors.toUnmodifiableSet());
        for (String entry : allowed) {
            if (!entry.equals(ANY) && !ORIGIN.matcher(entry).matches()) {
                throw new IllegalArgumentException(
                        "an allowed origin is * or looks like https://app.example:8443, not '" + entry + "'");
            }
        }
        return new Origins(allowed);
    }

    public boolean allows(String origin) {
        return allowed.isEmpty() ? isLocal(origin) : allowed.contains(ANY) || allowed.contains(normalize(origin));
    }

    static boolean isLocal(String origin) {
        return LOOPBACK.matcher(normalize(origin)).matches();
    }

    /** Spells an origin as browsers do: in lower case, with no final slash and no default port. */
    private static String normalize(String origin) {
        return origin.strip()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("/$", "")
                .replaceFirst("^(http://.*):80$", "$1")
                .replaceFirst("^(https://.*):443$", "$1");
    }
}
