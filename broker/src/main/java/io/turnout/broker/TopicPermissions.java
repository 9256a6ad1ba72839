package io.turnout.broker;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * The keys that a user may use on one topic exchange. As in RabbitMQ, each regular expression is searched for in the
 * key, and the empty one allows only the empty key. In both, {@code {username}} and {@code {vhost}} stand for those
 * names, taken literally.
 *
 * @param write the routing keys that the user may publish with
 * @param read the patterns that the user may bind with, and the keys of the events that a replay shows
 */
public record TopicPermissions(String write, String read) {
    private static final Pattern VARIABLE = Pattern.compile("\\{(username|vhost)}");

    /**
     * Checks the expressions.
     *
     * @throws IllegalArgumentException if one is malformed
     */
    public TopicPermissions {
        compile(write, "username", "vhost");
        compile(read, "username", "vhost");
    }

    public Pattern writableKeys(String user, String virtualHost) {
        return compile(write, user, virtualHost);
    }

    public Pattern readableKeys(String user, String virtualHost) {
        return compile(read, user, virtualHost);
    }

    private static Pattern compile(String expression, String user, String virtualHost) {
        String filled = VARIABLE.matcher(expression)
                .replaceAll(variable -> Matcher.quoteReplacement(
                        Pattern.quote(variable.group(1).equals("username") ? user : virtualHost)));
        try {
            return Pattern.compile(expression.isEmpty() ? "^$" : filled);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "'" + expression + "' is not a regular expression: " + e.getDescription(), e);
        }
    }
}
