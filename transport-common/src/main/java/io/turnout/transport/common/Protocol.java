package io.turnout.transport.common;

import io.netty.channel.ChannelPipeline;
import io.turnout.transport.common.connection.Connection;

/** A wire protocol that a server can listen for. */
public interface Protocol {
    /** Returns a short name for logs, such as {@code amqp}. */
    String name();

    /** Creates the state machine for one accepted socket. */
    Connection newConnection();

    /**
     * Adds any handlers that stand between the socket and the connection, such as WebSocket framing. They must hand the
     * connection {@code ByteBuf}s, and take those that it writes.
     */
    default void addFraming(ChannelPipeline pipeline) {}
}
