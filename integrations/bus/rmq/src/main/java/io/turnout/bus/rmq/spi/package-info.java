/** What Turnout's other users of RabbitMQ's client share with this plugin. */
@NullMarked
package io.turnout.bus.rmq.spi;

import org.jspecify.annotations.NullMarked;
