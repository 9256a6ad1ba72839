package io.turnout.transport.amqp;

import io.turnout.transport.common.Protocol;
import io.turnout.transport.common.connection.Connection;

/**
 * AMQP 0-9-1 with RabbitMQ's extensions, for a server to listen for.
 *
 * <pre>{@code
 * WireServer server = WireServer.builder(engine).listen(Amqp.protocol(), address).start();
 * }</pre>
 */
public final class Amqp implements Protocol {
    private static final Amqp INSTANCE = new Amqp();

    private Amqp() {}

    /** Returns the protocol, whose name is {@code amqp}. */
    public static Protocol protocol() {
        return INSTANCE;
    }

    @Override
    public String name() {
        return "amqp";
    }

    @Override
    public Connection newConnection() {
        return new AmqpConnection();
    }
}
