package io.turnout.broker;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A permission's regular expression, read as RabbitMQ reads it: as PCRE, over a name's UTF-8 bytes. The empty one stands
 * for {@code ^$}. Syntax that Turnout lacks is refused.
 */
public final class PermissionExpression {
    private static final Pattern NOTHING = Pattern.compile("(?!)");

    private final String text;
    private final boolean hasVariables;
    private final Pattern compiled;
    private final @Nullable String refusal;

    private PermissionExpression(String text, boolean forKeys) {
        this.text = text;
        Map<String, String> variables = forKeys ? variables("username", "vhost") : Map.of();
        hasVariables = variables.keySet().stream().anyMatch(text::contains);
        Pattern pattern = NOTHING;
        String reason = null;
        try {
            pattern = PcreTranslator.compile(text.isEmpty() ? "^$" : text, variables);
        } catch (IllegalArgumentException e) {
            reason = e.getMessage() + ", in the expression '" + text + "'";
        }
        compiled = pattern;
        refusal = reason;
    }

    /**
     * Reads an expression for the names of queues and exchanges.
     *
     * @throws IllegalArgumentException with the syntax that is refused
     */
    public static PermissionExpression forNames(String text) {
        return stored(text, false).checked();
    }

    /** As {@link #forNames}, for a topic permission, where {@code {username}} and {@code {vhost}} stand for those names. */
    public static PermissionExpression forKeys(String text) {
        return stored(text, true).checked();
    }

    /** Reads an expression that must not be refused. One that has a {@link #refusal} keeps its text and matches nothing. */
    public static PermissionExpression stored(String text, boolean forKeys) {
        return new PermissionExpression(text, forKeys);
    }

    /** Returns the expression as it was written. */
    public String pattern() {
        return text;
    }

    /** Returns why a {@link #stored} expression matches nothing, or null if it is understood. */
    public @Nullable String refusal() {
        return refusal;
    }

    /** Returns the pattern to find in a name, which it must be given as one character for each byte. */
    public Pattern overBytes(String user, String virtualHost) {
        if (!hasVariables || refusal != null) {
            return compiled;
        }
        try {
            return PcreTranslator.compile(text, variables(user, virtualHost));
        } catch (
                IllegalArgumentException e) { // a name's length can make a lookbehind illegal, and RabbitMQ then denies
            return NOTHING;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PermissionExpression that
                && text.equals(that.text)
                && hasVariables == that.hasVariables;
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }

    private PermissionExpression checked() {
        if (refusal != null) {
            throw new IllegalArgumentException(refusal);
        }
        return this;
    }

    private static Map<String, String> variables(String user, String virtualHost) {
        return Map.of("{username}", user, "{vhost}", virtualHost);
    }
}
