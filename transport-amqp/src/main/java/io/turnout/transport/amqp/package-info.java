/** AMQP 0-9-1, as RabbitMQ speaks it. Start at {@link io.turnout.transport.amqp.Amqp}. */
@NullMarked
package io.turnout.transport.amqp;

import org.jspecify.annotations.NullMarked;
