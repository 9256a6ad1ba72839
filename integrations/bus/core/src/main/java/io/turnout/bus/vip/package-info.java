/**
 * Agents and routers that speak VOLTTRON's interconnect protocol, VIP, on any bus. Start at
 * {@link io.turnout.bus.vip.Agent}.
 */
@NullMarked
package io.turnout.bus.vip;

import org.jspecify.annotations.NullMarked;
