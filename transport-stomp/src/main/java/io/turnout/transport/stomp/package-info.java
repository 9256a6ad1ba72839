/** The STOMP server, over TCP and WebSocket. Start at {@link io.turnout.transport.stomp.Stomp}. */
@NullMarked
package io.turnout.transport.stomp;

import org.jspecify.annotations.NullMarked;
