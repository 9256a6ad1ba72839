/** The {@code rmq} bus: RabbitMQ or Turnout, over AMQP 0-9-1. */
@NullMarked
package io.turnout.bus.rmq;

import org.jspecify.annotations.NullMarked;
