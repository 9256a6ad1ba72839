/** What a bus plugin implements, and helpers for it. Most plugins extend {@link io.turnout.bus.spi.BrokerBus}. */
@NullMarked
package io.turnout.bus.spi;

import org.jspecify.annotations.NullMarked;
