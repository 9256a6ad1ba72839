/** STOMP over WebSocket: the upgrade, the allowed origins and the framing. */
@NullMarked
package io.turnout.transport.stomp.internal.websocket;

import org.jspecify.annotations.NullMarked;
