/** The {@code zmq} bus: VOLTTRON's ZeroMQ frames, and a router for them. */
@NullMarked
package io.turnout.bus.zmq;

import org.jspecify.annotations.NullMarked;
