package io.turnout.broker;

/**
 * The keys that a user may use on one topic exchange. As in RabbitMQ, each regular expression is searched for in the
 * key, and the empty one allows only the empty key. In both, {@code {username}} and {@code {vhost}} stand for those
 * names, taken literally.
 *
 * @param write the routing keys that the user may publish with
 * @param read the patterns that the user may bind with, and the keys of the events that a replay shows
 */
public record TopicPermissions(PermissionExpression write, PermissionExpression read) {
    /**
     * Reads the expressions.
     *
     * @throws IllegalArgumentException if one is {@linkplain PermissionExpression refused}
     */
    public TopicPermissions(String write, String read) {
        this(PermissionExpression.forKeys(write), PermissionExpression.forKeys(read));
    }
}
