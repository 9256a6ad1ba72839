/** ZMTP, ZeroMQ's wire protocol, for both ends of a connection, and VIP's messages as its frames. */
@NullMarked
package io.turnout.bus.zmq.internal.zmtp;

import org.jspecify.annotations.NullMarked;
