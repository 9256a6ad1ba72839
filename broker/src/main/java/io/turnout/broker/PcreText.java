package io.turnout.broker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A position in a PCRE expression, which is held as one character for each of its UTF-8 bytes. */
final class PcreText {
    private static final Pattern VARIABLE = Pattern.compile("\\{[A-Za-z_]+}");

    private final String bytes;
    private final Map<String, String> variables;
    private int at;

    /** Each key of {@code variables} stands for its value, taken literally. */
    PcreText(String expression, Map<String, String> variables) {
        if (expression.indexOf('\0') >= 0 || !UTF_8.newEncoder().canEncode(expression)) {
            throw new IllegalArgumentException("A NUL or half of a surrogate pair");
        }
        bytes = bytesOf(expression);
        this.variables = variables;
    }

    /** Returns the refusal of some syntax, which is given in bytes. */
    static IllegalArgumentException refusal(String syntax, String problem) {
        return new IllegalArgumentException("'" + new String(syntax.getBytes(ISO_8859_1), UTF_8) + "' " + problem);
    }

    boolean hasMore() {
        return at < bytes.length();
    }

    char next() {
        if (!hasMore()) {
            throw new IllegalArgumentException("Unclosed class or escape");
        }
        return bytes.charAt(at++);
    }

    boolean isAt(String prefix) {
        return bytes.startsWith(prefix, at);
    }

    boolean take(String prefix) {
        boolean found = isAt(prefix);
        at += found ? prefix.length() : 0;
        return found;
    }

    @Nullable
    MatchResult take(Pattern syntax) {
        Matcher matcher = syntax.matcher(bytes).region(at, bytes.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }

    /** Returns the bytes of the variable that is named here, if one is. */
    @Nullable
    String takeVariable() {
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            if (take(variable.getKey())) {
                return bytesOf(variable.getValue());
            }
        }
        return null;
    }

    /** Throws if this syntax comes next. */
    void refuse(Pattern syntax, String problem) {
        MatchResult found = take(syntax);
        if (found != null) {
            throw refusal(found.group(), problem);
        }
    }

    /** RabbitMQ would take a misspelt variable as plain text, which nobody means. */
    void refuseUnknownVariable() {
        if (!variables.isEmpty()) {
            refuse(VARIABLE, "is not a variable; they are {username} and {vhost}");
        }
    }

    void refuseVariable(String where) {
        for (String name : variables.keySet()) {
            if (isAt(name)) {
                throw refusal(name, "cannot stand " + where);
            }
        }
    }

    private static String bytesOf(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }
}
