/** An agent's end: a DEALER socket, and the link over it. */
@NullMarked
package io.turnout.bus.zmq.internal.agent;

import org.jspecify.annotations.NullMarked;
