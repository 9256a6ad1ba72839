/** CurveZMQ: keys, the handshake and encrypted frames. */
@NullMarked
package io.turnout.bus.zmq.internal.curve;

import org.jspecify.annotations.NullMarked;
