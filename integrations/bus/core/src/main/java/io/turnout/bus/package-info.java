/**
 * Connections to any message bus. {@link io.turnout.bus.BrokerConnection} carries messages through a broker;
 * {@code io.turnout.bus.vip} has the agents, which also run on buses that have none.
 */
@NullMarked
package io.turnout.bus;

import org.jspecify.annotations.NullMarked;
