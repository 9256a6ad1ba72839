/** An example of a bus plugin: NATS. */
@NullMarked
package io.turnout.bus.nats;

import org.jspecify.annotations.NullMarked;
