package io.turnout.broker;

import java.util.regex.Pattern;

/** Keeps what a client wrote from passing for the server's own words in a log. */
public final class PeerText {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
    private static final int MOST_CHARACTERS = 1000;

    private PeerText() {}

    /** Returns the text as one line of bounded length, with a question mark for each control character. */
    public static String forLog(Object text) {
        String whole = text.toString();
        String shown = whole.length() > MOST_CHARACTERS ? whole.substring(0, MOST_CHARACTERS) + "..." : whole;
        return UNPRINTABLE.matcher(shown).replaceAll("?");
    }
}
