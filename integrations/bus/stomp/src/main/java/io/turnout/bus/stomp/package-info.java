/** The {@code stomp} bus: Turnout, RabbitMQ or ActiveMQ, over STOMP 1.2. */
@NullMarked
package io.turnout.bus.stomp;

import org.jspecify.annotations.NullMarked;
