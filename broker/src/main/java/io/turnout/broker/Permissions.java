package io.turnout.broker;

import static io.turnout.broker.PermissionExpression.forNames;

/**
 * What a user may do in a virtual host. As in RabbitMQ, each regular expression is searched for in the name of a queue
 * or exchange, the empty one allows nothing, and the nameless exchange is called {@code amq.default}.
 *
 * @param configure what the user may declare and delete
 * @param write the exchanges that the user may publish to, and what the user may bind as a destination
 * @param read the queues that the user may consume or purge, and the exchanges that the user may bind as a source
 * @param replay whether the user may read, through a queue's bindings, events that the queue never held
 */
public record Permissions(
        PermissionExpression configure, PermissionExpression write, PermissionExpression read, boolean replay) {
    /** Everything but replay. */
    public static final Permissions ALL = of(".*", ".*", ".*");

    /**
     * Returns permissions without replay.
     *
     * @throws IllegalArgumentException if an expression is {@linkplain PermissionExpression refused}
     */
    public static Permissions of(String configure, String write, String read) {
        return new Permissions(forNames(configure), forNames(write), forNames(read), false);
    }

    public Permissions withReplay() {
        return new Permissions(configure, write, read, true);
    }
}
