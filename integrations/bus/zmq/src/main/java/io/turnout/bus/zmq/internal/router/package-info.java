/** The router's end: listeners, authentication, routing and publish/subscribe. */
@NullMarked
package io.turnout.bus.zmq.internal.router;

import org.jspecify.annotations.NullMarked;
